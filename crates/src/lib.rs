//! Lets C++ call the crates, and holds no logic. `src/base/crates.h` declares these functions.

mod cron;
mod hdfs;

use std::slice;

use lzokay::decompress::decompress;

/// # Safety
/// `packed` leads to `size` bytes, and `out` to `room` others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ladle_lzo_decompress(
    packed: *const u8,
    size: usize,
    out: *mut u8,
    room: usize,
) -> isize {
    let packed = unsafe { slice::from_raw_parts(packed, size) };
    let out = unsafe { slice::from_raw_parts_mut(out, room) };
    decompress(packed, out).map_or(-1, usize::cast_signed)
}
