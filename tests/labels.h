// A test that starts threads is written with these. CTest then gives it the label `threads`, by
// which ThreadSanitizer picks its tests. That makes a test ten times slower, so long ones go
// without.
#pragma once

#include <gtest/gtest.h>

#define THREADED_TEST(suite, name) TEST(suite, name##_threads)
#define THREADED_TEST_F(fixture, name) TEST_F(fixture, name##_threads)
