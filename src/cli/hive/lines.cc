#include "cli/hive/lines.h"

#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <string_view>
#include <utility>

#include <histedit.h>
#include <langinfo.h>
#include <unistd.h>

#include "base/local_file.h"
#include "cli/hive/printer.h"

namespace ladle::hive_cli {
namespace {

constexpr int kHistoryLines = 1000;

class Terminal final : public Lines {
 public:
  Terminal(std::filesystem::path history_file, LineTest is_secret)
      : history_file_(std::move(history_file)), is_secret_(is_secret) {
    // In the C locale libedit would drop every character that is not ASCII.
    std::setlocale(LC_CTYPE, "");
    if (std::string_view(nl_langinfo(CODESET)) != "UTF-8") std::setlocale(LC_CTYPE, "C.UTF-8");
    editor_.reset(el_init("ladle", stdin, isatty(STDOUT_FILENO) != 0 ? stdout : stderr, stderr));
    HistEvent event;
    history(history_.get(), &event, H_SETSIZE, kHistoryLines);
    history(history_.get(), &event, H_SETUNIQUE, 1);
    history(history_.get(), &event, H_LOAD, history_file_.c_str());
    el_set(editor_.get(), EL_CLIENTDATA, this);
    el_set(editor_.get(), EL_PROMPT, PromptOf);
    el_set(editor_.get(), EL_EDITOR, "emacs");
    el_set(editor_.get(), EL_SIGNAL, 1);
    el_set(editor_.get(), EL_HIST, history, history_.get());
    el_set(editor_.get(), EL_BIND, "^I", "ed-insert", nullptr);  // Pasted SQL has tabs.
    el_set(editor_.get(), EL_BIND, "^R", "em-inc-search-prev", nullptr);
  }

  Line Read(const std::string& prompt) override {
    prompt_ = prompt;
    // Without SA_RESTART, so that the read ends.
    struct sigaction quietly = {};
    quietly.sa_handler = [](int /*signal*/) {};
    struct sigaction previous = {};
    sigaction(SIGINT, &quietly, &previous);
    int count = 0;
    const char* text = el_gets(editor_.get(), &count);
    const bool was_interrupted = count < 0 && errno == EINTR;
    sigaction(SIGINT, &previous, nullptr);
    if (text == nullptr) {
      std::fputc('\n', stderr);
      return {.outcome = was_interrupted ? Line::Outcome::kAbandoned : Line::Outcome::kEnd};
    }
    Remember(text);
    return {Line::Outcome::kRead, text};
  }

 private:
  static char* PromptOf(EditLine* editor) {
    Terminal* terminal = nullptr;
    el_get(editor, EL_CLIENTDATA, &terminal);
    return terminal->prompt_.data();
  }

  // libedit makes the file readable by its owner alone.
  void Remember(std::string line) {
    if (line.ends_with('\n')) line.pop_back();
    if (line.empty() || (is_secret_ != nullptr && is_secret_(line))) return;
    HistEvent event;
    history(history_.get(), &event, H_ENTER, line.c_str());
    history(history_.get(), &event, H_SAVE, history_file_.c_str());
  }

  std::filesystem::path history_file_;
  LineTest is_secret_;
  std::string prompt_;
  std::unique_ptr<History, decltype(&history_end)> history_{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> editor_{nullptr, el_end};
};

class Echoed final : public Lines {
 public:
  // A statement that has rows to print reports an output that cannot be written.
  Line Read(const std::string& prompt) override {
    std::ignore = Print(prompt);
    std::string text;
    if (!std::getline(std::cin, text)) return {};
    if (std::exchange(is_first_, false)) text = std::string(WithoutByteOrderMark(text));
    if (text.ends_with('\r')) text.pop_back();
    std::ignore = Print(text += '\n');
    return {Line::Outcome::kRead, std::move(text)};
  }

 private:
  bool is_first_ = true;
};

}  // namespace

std::unique_ptr<Lines> TerminalLines(std::filesystem::path history_file, LineTest is_secret) {
  return std::make_unique<Terminal>(std::move(history_file), is_secret);
}

std::unique_ptr<Lines> EchoedLines() { return std::make_unique<Echoed>(); }

}  // namespace ladle::hive_cli
