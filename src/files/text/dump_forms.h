// How the text of mysqldump and of PostgreSQL's CSV, which --direct stands for, differs from
// Sqoop's.
#pragma once

#include <string_view>

#include "files/text/bytes.h"
#include "values/type.h"

namespace ladle::text {

// MySQL writes some control characters as an escape and a letter.
inline constexpr std::string_view kMySqlControls("\0\n\r\032\b\t", 6);
inline constexpr std::string_view kMySqlLetters = "0nrZbt";
// Those that mysqldump escapes, besides the backslash.
inline constexpr std::string_view kDumpEscaped("\0\n\r\032'\"", 6);

// Escapes as mysqldump does, and Sqoop 2 after it. Needs two bytes of room for each one.
char* PutDumpEscaped(char* out, std::string_view text);

// The shortest digits, in MySQL's forms: 10000000, 0.0001, 2e23, -0. Needs kPrintRoom.
template <typename T>
char* PrintAsMySql(char* out, T value);

// Whether PostgreSQL prints the column in a form that FromPostgresForm() must undo.
bool HasPostgresForm(const Column& column);

// Turns \x000aff into 00 0a ff, and -$1,234.50 into -1234.50. Leaves any other text as it is.
std::string_view FromPostgresForm(const Column& column, std::string_view text, Scratch& scratch);

}  // namespace ladle::text
