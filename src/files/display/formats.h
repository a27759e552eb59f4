// Display() for each container, and what they share.
#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "files/data_file.h"
#include "fs/pieces.h"

namespace ladle::display {

Status ShowAvro(const DataFile& file, const TakePiece& take);
Status ShowSequenceFile(const DataFile& file, const TakePiece& take);
Status ShowParquet(const DataFile& file, const TakePiece& take);
Status ShowOrc(const DataFile& file, const TakePiece& take);

// Hands `text` over and empties it, if it has grown large.
Status PassOn(std::string& text, const TakePiece& take);

// With the escapes of Java's Avro. Bytes that are not UTF-8 become U+FFFD.
void AppendJsonString(std::string_view utf8, std::string& out);
// As Avro has them: each byte is the character of that number.
void AppendJsonBytes(std::string_view bytes, std::string& out);
// JSON has no NaN or Infinity, so those get quotes.
void AppendJsonNumber(std::string_view number, std::string& out);

// As Java prints it. T is float or double.
template <typename T>
std::string FloatingText(T value);

}  // namespace ladle::display
