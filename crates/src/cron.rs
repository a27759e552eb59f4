//! `src/jobs/cron_crate.h` declares these functions.

use std::error::Error;
use std::ffi::{CStr, c_char, c_void};

use croner::Cron;
use jiff::Timestamp;

type Tell = extern "C" fn(listener: *mut c_void, text: *const u8, size: usize);

fn next(pattern: &CStr, zone: &CStr, after: i64) -> Result<(i64, String), Box<dyn Error>> {
    let cron: Cron = pattern.to_str()?.parse()?;
    let start = Timestamp::from_second(after)?.in_tz(zone.to_str()?)?;
    let found = cron.find_next_occurrence(&start, false)?;
    Ok((found.timestamp().as_second(), cron.describe()))
}

/// # Safety
/// `pattern` and `zone` end in a zero byte, and `tell` accepts `listener`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ladle_cron_next(
    pattern: *const c_char,
    zone: *const c_char,
    after: i64,
    tell: Tell,
    listener: *mut c_void,
) -> i64 {
    let (pattern, zone) = unsafe { (CStr::from_ptr(pattern), CStr::from_ptr(zone)) };
    let (time, text) = next(pattern, zone, after).unwrap_or_else(|error| (-1, error.to_string()));
    tell(listener, text.as_ptr(), text.len());
    time
}
