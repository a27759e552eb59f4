// Runs what a script or a person says: HiveQL, and Beeline's own commands, which start with "!".
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"
#include "cli/beeline/connection.h"
#include "cli/beeline/options.h"
#include "cli/hive/script.h"

namespace ladle::beeline {

// Its functions print their failures, and return whether they succeeded.
class Shell {
 public:
  Shell(const Options& options, const Settings& settings)
      : options_(options), settings_(settings), preferences_(options.preferences) {}

  bool Connect(std::string_view url, const std::string& user, const Secret& password);

  // Takes the next line of `script`, and runs what that completes, up to the first failure.
  bool RunLine(hive_cli::Script& script, std::string_view line);
  // Runs what `script` ends with, if that lacks its semicolon.
  bool Finish(hive_cli::Script& script);
  // With `goes_on`, a failure ends only its line, and does not count.
  bool RunScript(std::string_view text, bool goes_on);
  bool RunFile(const std::string& path);

  bool has_quit() const { return has_quit_; }
  bool is_connected() const { return connection_ != nullptr && connection_->usable(); }
  // Since it was last asked.
  bool TakeInterruption() { return std::exchange(was_interrupted_, false); }

  // Without its "> ".
  std::string Prompt();
  void Close();
  // On standard error, unless it is to be silent.
  void Say(std::string_view line) const;

 private:
  using Words = std::vector<std::string>;
  struct Command;
  static std::span<const Command> Commands();

  bool Open(hive::ServerUrl url);
  bool Run(const hive_cli::Piece& piece);
  bool RunStatement(std::string_view text, hive::Position at = {});
  bool RunCommand(std::string_view text);
  bool ConnectAsTyped(const Words& words);
  bool RunProgram(const Words& words);
  Result<Words> FirstColumnOf(std::string_view statement);
  std::string Substitute(std::string_view text);
  bool Check(const Status& status);

  const Options& options_;
  const Settings& settings_;
  Preferences preferences_;
  std::optional<hive::ServerUrl> url_;  // The last that was tried.
  std::unique_ptr<Connection> connection_;
  size_t open_files_ = 0;
  bool has_quit_ = false;
  bool was_interrupted_ = false;
};

}  // namespace ladle::beeline
