// A file, a directory of files or standard output, as a Sink.
#pragma once

#include <filesystem>
#include <memory>

#include "dataset/target.h"
#include "engine/connector.h"
#include "values/rules.h"

namespace ladle::dataset {

// `scratch` is a local directory, for sorting rows into their partitions. Where the splits
// share a file, no receipt has its size, and publishing puts that in `shared_bytes`.
std::unique_ptr<Sink> MakeSink(Target target, std::filesystem::path scratch, Rules rules,
                               int64_t* shared_bytes = nullptr);

}  // namespace ladle::dataset
