// A file, a directory of files or standard output, as a Sink.
#pragma once

#include <filesystem>
#include <memory>

#include "dataset/target.h"
#include "engine/connector.h"
#include "values/rules.h"

namespace ladle::dataset {

// `scratch` is a local directory, for sorting rows into their partitions.
std::unique_ptr<Sink> MakeSink(Target target, std::filesystem::path scratch, Rules rules);

}  // namespace ladle::dataset
