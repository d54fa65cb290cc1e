// The library's public interface. Outside projects include it as <kalaha/play.h>.
#pragma once

#include "agents/bot.h"
#include "env/batch.h"
#include "env/notation.h"
#include "models/network.h"
#include "support/error.h"
