#include "base/lines.h"

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <utility>

#include <fmt/ranges.h>
#include <histedit.h>
#include <langinfo.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include "base/local_file.h"
#include "base/strings.h"

namespace ladle {
namespace {

constexpr int kHistoryLines = 1000;

// Whoever has results to print reports an output that cannot be written.
void Show(std::string_view text, std::FILE* screen = stdout) {
  std::fwrite(text.data(), 1, text.size(), screen);
  std::fflush(screen);
}

bool IsContinuation(char byte) { return (byte & 0xC0) == 0x80; }

std::string_view CommonStart(const std::vector<std::string>& words) {
  const std::string& first = words.front();
  size_t size = first.size();
  for (const std::string& word : words) {
    size = std::min<size_t>(size, std::ranges::mismatch(first, word).in1 - first.begin());
  }
  while (size > 0 && IsContinuation(first[size])) --size;
  return std::string_view(first).substr(0, size);
}

void EraseCharacter(std::string& text, std::FILE* screen) {
  while (!text.empty() && IsContinuation(text.back())) text.pop_back();
  if (text.empty()) return;
  text.pop_back();
  Show("\b \b", screen);
}

// Echo goes off before the prompt shows, as a script may answer at once. Ctrl-C is read as a key,
// so that the terminal is always put back.
Line ReadAsStars(const std::string& prompt, std::FILE* screen) {
  termios usual = {};
  if (tcgetattr(STDIN_FILENO, &usual) != 0) return {};
  termios quiet = usual;
  quiet.c_lflag &= ~(ICANON | ECHO | ISIG);
  quiet.c_cc[VMIN] = 1;
  quiet.c_cc[VTIME] = 0;
  if (tcsetattr(STDIN_FILENO, TCSANOW, &quiet) != 0) return {};
  Show(prompt, screen);
  Line line;
  for (unsigned char key = 0; read(STDIN_FILENO, &key, 1) == 1 && key != usual.c_cc[VEOF];) {
    if (key == '\n' || key == '\r' || key == usual.c_cc[VINTR]) {
      line.outcome = key == usual.c_cc[VINTR] ? Line::Outcome::kAbandoned : Line::Outcome::kRead;
      break;
    }
    if (key == usual.c_cc[VERASE] || key == '\b') {
      EraseCharacter(line.text, screen);
    } else if (key == usual.c_cc[VKILL]) {
      while (!line.text.empty()) EraseCharacter(line.text, screen);
    } else {
      line.text += static_cast<char>(key);
      if (!IsContinuation(line.text.back())) Show("*", screen);
    }
  }
  tcsetattr(STDIN_FILENO, TCSANOW, &usual);
  Show("\n", screen);
  line.text += '\n';
  return line;
}

class Terminal final : public Lines {
 public:
  explicit Terminal(TerminalOptions options) : options_(std::move(options)) {
    // In the C locale libedit would drop every character that is not ASCII.
    std::setlocale(LC_CTYPE, "");
    if (std::string_view(nl_langinfo(CODESET)) != "UTF-8") std::setlocale(LC_CTYPE, "C.UTF-8");
    editor_.reset(el_init("ladle", stdin, screen_, stderr));
    HistEvent event;
    history(history_.get(), &event, H_SETSIZE, kHistoryLines);
    history(history_.get(), &event, H_SETUNIQUE, 1);
    history(history_.get(), &event, H_LOAD, options_.history_file.c_str());
    el_set(editor_.get(), EL_CLIENTDATA, this);
    el_set(editor_.get(), EL_PROMPT, PromptOf);
    el_set(editor_.get(), EL_EDITOR, "emacs");
    el_set(editor_.get(), EL_SIGNAL, 1);
    el_set(editor_.get(), EL_HIST, history, history_.get());
    el_set(editor_.get(), EL_ADDFN, "complete", "", OnTab);
    el_set(editor_.get(), EL_ADDFN, "suggest", "", OnSuggestionKey);
    el_set(editor_.get(), EL_BIND, "^I", "complete", nullptr);
    el_set(editor_.get(), EL_BIND, kSuggestionKey, "suggest", nullptr);
    el_set(editor_.get(), EL_BIND, "^R", "em-inc-search-prev", nullptr);
  }

  Line Read(const std::string& prompt) override {
    is_completing_ = options_.complete != nullptr;
    Line line = Edit(prompt);
    if (line.outcome == Line::Outcome::kRead) Remember(line.text);
    return line;
  }

  Line Ask(const Question& question) override {
    if (question.is_secret) return ReadAsStars(question.prompt, screen_);
    is_completing_ = false;
    suggestion_ = question.suggestion;
    if (!suggestion_.empty()) el_push(editor_.get(), kSuggestionKey);
    return Edit(question.prompt);
  }

  std::vector<std::string> Remembered() const override {
    std::vector<std::string> lines;
    HistEvent event;
    for (int step = H_LAST; history(history_.get(), &event, step) == 0; step = H_PREV) {
      lines.emplace_back(event.str);
    }
    return lines;
  }

  void Forget() override {
    HistEvent event;
    history(history_.get(), &event, H_CLEAR);
    history(history_.get(), &event, H_SAVE, options_.history_file.c_str());
  }

 private:
  // A suggestion is inserted by a key of its own. Pushed itself, it would be obeyed as keys.
  static constexpr const char* kSuggestionKey = "\x1e";

  static Terminal& Of(EditLine* editor) {
    Terminal* terminal = nullptr;
    el_get(editor, EL_CLIENTDATA, &terminal);
    return *terminal;
  }

  static char* PromptOf(EditLine* editor) { return Of(editor).prompt_.data(); }

  static unsigned char OnSuggestionKey(EditLine* editor, int /*key*/) {
    el_insertstr(editor, std::exchange(Of(editor).suggestion_, "").c_str());
    return CC_REFRESH;
  }

  static unsigned char OnTab(EditLine* editor, int /*key*/) {
    if (Of(editor).is_completing_ && !Of(editor).IsTabText()) return Of(editor).Complete();
    el_insertstr(editor, "\t");  // Pasted SQL has tabs.
    return CC_REFRESH;
  }

  bool IsTabText() const {
    const LineInfo* line = el_line(editor_.get());
    pollfd more_keys = {.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
    return options_.takes_tabs &&
           (Trim({line->buffer, line->cursor}).empty() || poll(&more_keys, 1, 0) > 0);
  }

  unsigned char Complete() {
    const LineInfo* line = el_line(editor_.get());
    const std::string before(line->buffer, line->cursor);
    const Completions found = options_.complete(before, {line->cursor, line->lastchar});
    if (found.words.empty()) return CC_ERROR;
    const std::string_view typed = std::string_view(before).substr(found.start);
    const std::string common =
        found.words.size() == 1 ? found.words[0] + ' ' : std::string(CommonStart(found.words));
    if (found.words.size() > 1 && common.size() <= typed.size()) {
      Show(fmt::format("\n{}\n", fmt::join(found.words, "  ")), screen_);
      return CC_REDISPLAY;
    }
    el_deletestr(editor_.get(), static_cast<int>(CountCharacters(typed)));
    el_insertstr(editor_.get(), common.c_str());
    return CC_REFRESH;
  }

  Line Edit(const std::string& prompt) {
    prompt_ = prompt;
    // Without SA_RESTART, so that the read ends.
    struct sigaction quietly = {};
    quietly.sa_handler = [](int /*signal*/) {};
    struct sigaction previous = {};
    sigaction(SIGINT, &quietly, &previous);
    // Before the prompt shows, or a key such as Ctrl-U that comes at once would be the kernel's.
    el_set(editor_.get(), EL_PREP_TERM, 1);
    int count = 0;
    const char* text = el_gets(editor_.get(), &count);
    const bool was_interrupted = count < 0 && errno == EINTR;
    sigaction(SIGINT, &previous, nullptr);
    if (text != nullptr) return {Line::Outcome::kRead, text};
    std::fputc('\n', stderr);
    return {.outcome = was_interrupted ? Line::Outcome::kAbandoned : Line::Outcome::kEnd};
  }

  // libedit makes the file readable by its owner alone.
  void Remember(std::string line) {
    if (line.ends_with('\n')) line.pop_back();
    if (line.empty() || (options_.is_secret && options_.is_secret(line))) return;
    HistEvent event;
    history(history_.get(), &event, H_ENTER, line.c_str());
    history(history_.get(), &event, H_SAVE, options_.history_file.c_str());
  }

  TerminalOptions options_;
  std::FILE* screen_ = isatty(STDOUT_FILENO) != 0 ? stdout : stderr;
  std::string prompt_;
  std::string suggestion_;
  bool is_completing_ = false;
  std::unique_ptr<History, decltype(&history_end)> history_{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> editor_{nullptr, el_end};
};

class Echoed final : public Lines {
 public:
  explicit Echoed(std::function<std::string(std::string_view)> shown) : shown_(std::move(shown)) {}

  Line Read(const std::string& prompt) override { return Ask({.prompt = prompt}); }

  Line Ask(const Question& question) override {
    Show(question.prompt);
    std::string text;
    if (!std::getline(std::cin, text)) return {};
    if (std::exchange(is_first_, false)) text = std::string(WithoutByteOrderMark(text));
    if (text.ends_with('\r')) text.pop_back();
    if (text.empty()) text = question.suggestion;
    if (question.is_secret) {
      Show(text.empty() ? "\n" : "********\n");
    } else {
      Show((shown_ ? shown_(text) : text) + '\n');
    }
    return {Line::Outcome::kRead, text + '\n'};
  }

 private:
  std::function<std::string(std::string_view)> shown_;
  bool is_first_ = true;
};

}  // namespace

std::unique_ptr<Lines> TerminalLines(TerminalOptions options) {
  return std::make_unique<Terminal>(std::move(options));
}

std::unique_ptr<Lines> EchoedLines(std::function<std::string(std::string_view)> shown) {
  return std::make_unique<Echoed>(std::move(shown));
}

}  // namespace ladle
