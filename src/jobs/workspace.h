#pragma once

#include <memory>

#include "base/settings.h"
#include "base/status.h"
#include "engine/run.h"
#include "fs/file_systems.h"
#include "jobs/meter.h"
#include "store/store.h"

namespace ladle {

// What every command works in: Ladle's home, with nothing left half done.
struct Workspace {
  Settings settings;
  FileSystems file_systems;
  std::unique_ptr<Store> store;
  Journal journal;
  std::shared_ptr<Meter> meter;  // Set while a run is being recorded.

  // Opens the store, and finishes or undoes what killed commands left.
  static Result<std::unique_ptr<Workspace>> Open();
};

}  // namespace ladle
