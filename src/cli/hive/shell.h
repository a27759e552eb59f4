// Runs what a script or a person says: HiveQL, and the commands of Hive's command line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "cli/hive/on_server.h"
#include "cli/hive/options.h"
#include "cli/hive/script.h"
#include "hive/embedded/configuration.h"
#include "hive/embedded/warehouse.h"
#include "jobs/workspace.h"

namespace ladle::hive_cli {

inline constexpr int kInterruptedExitCode = 130;

// Its functions print their failures, and return an exit code.
class Shell {
 public:
  Shell(const Options& options, const Workspace& workspace, hive::Configuration configuration);

  // Connects to the server, if any. Runs --database, and the -i files or else each .hiverc, without
  // OK and timings.
  int Initialise();

  // These stop at the first failure.
  int RunAll(const std::vector<Piece>& pieces);
  int RunFile(const std::string& typed);

  // Whether QUIT or EXIT has been run.
  bool has_quit() const { return has_quit_; }

  // Without its "> ".
  std::string Prompt() const;

  // Says that a person reads standard output from now on.
  void UseScreen() { has_screen_ = true; }

  hive::Warehouse& warehouse() { return warehouse_; }

 private:
  int Run(const Piece& piece);
  int RunStatement(std::string_view text, hive::Position at);
  int RunCommand(std::string_view text);
  Status RunOnServer(std::string_view text);
  int RunDfs(std::string_view argument) const;
  std::string Place(std::string_view message) const;
  int Fail(std::string_view stage, const Status& failure) const;

  const Options& options_;
  const Workspace& workspace_;
  hive::Configuration configuration_;
  hive::Warehouse warehouse_;
  std::unique_ptr<OnServer> server_;     // If set, it runs the statements.
  std::vector<std::string> open_files_;  // The last is being run.
  int line_ = 0;                         // Where the statement that is being run starts.
  bool is_initialising_ = false;
  bool has_screen_ = false;
  bool has_quit_ = false;
};

}  // namespace ladle::hive_cli
