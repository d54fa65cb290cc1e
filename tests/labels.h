// Tests that CTest gives a label, by which the sanitizers pick. They make a test ten times slower.
#pragma once

#include <gtest/gtest.h>

/// It starts threads, and is short. ThreadSanitizer runs only these.
#define THREADED_TEST(suite, name) TEST(suite, name##_threads)
#define THREADED_TEST_F(fixture, name) TEST_F(fixture, name##_threads)

/// It takes seconds, on code that shorter tests reach too. No sanitizer runs these.
#define SLOW_TEST(suite, name) TEST(suite, name##_slow)
#define SLOW_TEST_F(fixture, name) TEST_F(fixture, name##_slow)
