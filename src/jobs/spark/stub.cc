#include "jobs/tasks/cluster.h"

namespace ladle {

__attribute__((weak)) Status RunTask(TaskLink& /*link*/) {
  return Error("tasks are not built yet");
}

}  // namespace ladle
