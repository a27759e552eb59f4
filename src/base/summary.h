#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace ladle {

// What the user should know of a run besides its outcome. The front end prints it. Thread-safe.
class Summary {
 public:
  // While one lives, what its thread adds to `summary` goes to `notes` and `counts` instead, so
  // that work which is thrown away leaves no trace.
  class Diversion {
   public:
    explicit Diversion(const Summary* summary);
    ~Diversion();
    Diversion(const Diversion&) = delete;
    Diversion& operator=(const Diversion&) = delete;

    std::vector<std::string> notes;
    std::map<std::string, int64_t> counts;

   private:
    friend class Summary;

    const Summary* summary_;
    Diversion* outer_;
  };

  // A whole sentence. Saying it again adds nothing.
  void Note(std::string sentence);

  // Adds to the line "`what`: N". Call it once a batch, not once a value.
  void Count(std::string_view what, int64_t count);

  // Adds to the line "Column `column`: `what`: N".
  void Count(std::string_view column, std::string_view what, int64_t count);

  // Adds all that it has to those two. Leaves the summary empty.
  void MoveTo(std::vector<std::string>& notes, std::map<std::string, int64_t>& counts);

  // The notes in order, then the counts. Leaves the summary empty.
  std::vector<std::string> TakeLines();

 private:
  Diversion* Diverted() const;

  std::mutex mutex_;
  std::vector<std::string> notes_;
  std::map<std::string, int64_t> counts_;
};

}  // namespace ladle
