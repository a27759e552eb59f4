// Finding out beforehand whether a server will let the user remove something.
#pragma once

#include <span>

#include "engine/run.h"
#include "fs/file_system.h"

namespace ladle {

// Fails if a permission is missing on one of the places, or on the directory that holds it. It does
// not look deeper, and takes no other refusal for one: a full quota must not stop a removal.
Status CheckRemovalRights(std::span<const Location> places, Run& run);

}  // namespace ladle
