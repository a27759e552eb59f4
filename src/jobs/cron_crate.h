// What crates/src/cron.rs exports.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {

// The first second since 1970, later than `after`, at which the pattern fires in the IANA zone.
// `tell` gets the pattern in English. On failure the result is -1, and `tell` gets the reason.
int64_t ladle_cron_next(const char* pattern, const char* zone, int64_t after,
                        void (*tell)(void* listener, const char* text, size_t size),
                        void* listener);
}
