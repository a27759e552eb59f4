#include "cli/sqoop/login_flags.h"

#include <array>

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include "base/local_file.h"
#include "base/strings.h"
#include "cli/sqoop/credential_store.h"
#include "cli/sqoop/direct_flags.h"
#include "cli/sqoop/log.h"
#include "cli/sqoop/occasion.h"
#include "cli/sqoop/odbc_flags.h"
#include "cli/sqoop/password_file.h"
#include "cli/sqoop/text_flags.h"
#include "fs/whole_file.h"

namespace ladle::sqoop {
namespace {

Result<Secret> ReadPassword(const Options& options, const FileSystems& file_systems) {
  ARROW_ASSIGN_OR_RAISE(const Location file, file_systems.Resolve(*options.password_file));
  ARROW_ASSIGN_OR_RAISE(const Entry entry, file.Stat());
  if (!entry.exists()) {
    return Error("{} does not exist; for a file of this machine, write file:///PATH", file.url);
  }
  ARROW_ASSIGN_OR_RAISE(const std::string content, ReadWhole(file));
  return LoadPassword(content, options, file_systems);
}

}  // namespace

bool CanAskForPassword() {
  const int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
  return terminal >= 0 && close(terminal) == 0;
}

// Echo goes off before the prompt shows, as a script may answer at once. getpass(3) is deaf to
// Ctrl-C; here that key ends the line, so that the terminal is always put back.
Result<Secret> AskForPassword(std::string_view prompt) {
  const int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
  if (terminal < 0) return Error("-P needs a terminal; use --password-file or LADLE_PASSWORD");
  termios usual = {};
  tcgetattr(terminal, &usual);
  termios quiet = usual;
  quiet.c_lflag = (quiet.c_lflag | ICANON | ECHONL) & ~(ECHO | ISIG);
  quiet.c_cc[VEOL] = usual.c_cc[VINTR];
  std::array<char, 4096> typed = {};  // The longest line that a terminal takes.
  ssize_t size = 0;
  if (tcsetattr(terminal, TCSANOW, &quiet) == 0 &&
      write(terminal, prompt.data(), prompt.size()) > 0) {
    size = read(terminal, typed.data(), typed.size());
  }
  tcsetattr(terminal, TCSANOW, &usual);
  close(terminal);
  if (size <= 0 || typed[size - 1] != '\n') return Status::Cancelled("no password was entered");
  return Secret(std::string(typed.data(), size - 1));
}

Result<Properties> ReadParameters(const std::string& path) {
  Properties parameters;
  ARROW_ASSIGN_OR_RAISE(const std::string content, ReadSmallFile(path));
  const std::vector<std::string_view> lines = SplitOn(WithoutByteOrderMark(content), '\n');
  for (auto next = lines.begin(); next != lines.end();) {
    std::string whole(Trim(*next++));
    if (whole.empty() || whole[0] == '#' || whole[0] == '!') continue;
    // An odd number of backslashes at the end joins the next line on.
    while ((whole.size() - whole.find_last_not_of('\\')) % 2 == 0) {
      whole.pop_back();
      if (next != lines.end()) whole += Trim(*next++);
    }
    const std::string_view line = whole;
    const std::string_view name = line.substr(0, line.find_first_of("=: \t"));
    std::string_view value = Trim(line.substr(name.size()));
    if (value.starts_with('=') || value.starts_with(':')) value = Trim(value.substr(1));
    parameters[std::string(name)] = UnescapeJava(value, UnknownEscape::kDropBackslash);
  }
  return parameters;
}

void ForgetPassword(Options& options) {
  options.password = options.prompt = options.password_file = options.password_alias = std::nullopt;
}

Status CheckLogin(const Options& options) {
  if (!options.connect) return Error("Required argument --connect is missing");
  if (options.password_file && (options.password || options.prompt)) {
    return Error("Either password or path to a password file must be specified but not both");
  }
  if (options.password_alias && (options.password || options.prompt || options.password_file)) {
    return Error("--password-alias excludes every other way to give the password; keep one");
  }
  return options.password_file ? CheckPasswordLoader(options) : Status::OK();
}

Result<Login> LoginOf(const Options& options, const FileSystems& file_systems) {
  ARROW_RETURN_NOT_OK(CheckLogin(options));
  Login login = {.url = Secret(*options.connect), .user = options.username};
  if (const auto password = EnvironmentVariable("LADLE_PASSWORD"))
    login.default_password = Secret(*password);
  ARROW_RETURN_NOT_OK(AddOdbcParameters(options, login));
  if (options.prompt) {
    ARROW_ASSIGN_OR_RAISE(login.password, AskForPassword());
  } else if (options.password_file) {
    ARROW_ASSIGN_OR_RAISE(login.password,
                          At("--password-file", ReadPassword(options, file_systems)));
  } else if (options.password_alias) {
    ARROW_ASSIGN_OR_RAISE(
        login.password,
        At("--password-alias", PasswordOfAlias(*options.password_alias, options, file_systems)));
  } else if (options.password) {
    if (options.occasion == nullptr || options.occasion->job == nullptr) {
      Log(Level::kWarning, "tool.BaseSqoopTool",
          "Setting your password on the command-line is insecure. Consider using -P instead.");
    }
    login.password = Secret(*options.password);
  }
  Properties parameters = options.connection_parameters;
  if (options.connection_param_file)
    ARROW_RETURN_NOT_OK(ReadParameters(*options.connection_param_file).Value(&parameters));
  for (const auto& [name, value] : parameters) login.parameters.emplace_back(name, Secret(value));
  if ((options.dry_run || options.check) &&
      ToLower(*options.connect).find("createdatabaseifnotexist") != std::string::npos) {
    login.parameters.emplace_back("createDatabaseIfNotExist", Secret("false"));
  }
  return login;
}

Result<std::string> SchemaOf(const Options& options) {
  // As in Sqoop, it means nothing to MySQL; Airflow passes it to every database.
  const bool has_schemas = ToLower(options.connect.value_or("")).starts_with("jdbc:postgresql:") ||
                           IsThroughOdbc(options);
  const std::vector<std::string> words = OtherExtraWords(options);
  std::string schema;
  bool others = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (has_schemas && (word == "--schema" || word == "-schema")) {
      if (++i == words.size()) return Error("Missing argument for option: schema");
      schema = words[i];
    } else if (has_schemas && word.starts_with("--schema=")) {
      schema = word.substr(word.find('=') + 1);
    } else {
      others = true;
    }
  }
  if (others && !DirectTakesExtraWords(options)) {
    Log(Level::kWarning, "tool.BaseSqoopTool",
        "As in Sqoop, the words after -- have no effect, except --schema where there are schemas.");
  }
  return schema;
}

}  // namespace ladle::sqoop
