#pragma once

#include <memory>

#include "fs/remote.h"

namespace ladle::s3 {

// A bucket, laid out as Hadoop's s3a has it: a directory is there if a key starts with its path and
// a slash, and an empty object of just that name marks one that may hold nothing.
Result<std::shared_ptr<FileSystem>> OpenFileSystem(const Remote& remote);

// For a large file that is next written straight to its place: if a kill cuts that off, removing
// `staging` aborts the upload.
void NoteUploadOf(const Location& file, const Location& staging);

// With what the environment and the profiles of this machine add, as settings. A role of the
// machine is not among those: another machine uses its own.
Result<Remote> SelfContained(Remote remote);

}  // namespace ladle::s3
