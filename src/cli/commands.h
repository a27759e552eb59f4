// The front ends. Each takes the words after its name, and returns the exit code.
#pragma once

#include <span>
#include <string>

namespace ladle {

using Arguments = std::span<const std::string>;

// `ladle import ...` and `sqoop import ...`: the first word is the tool.
int SqoopCommand(Arguments arguments);

int CopyCommand(Arguments arguments);
int CrawlCommand(Arguments arguments);

int VerifyCommand(Arguments arguments);

int HiveCommand(Arguments arguments);

int BeelineCommand(Arguments arguments);

int FsCommand(Arguments arguments);

// `hadoop fs ...` and `hdfs dfs ...`.
int HadoopCommand(Arguments arguments);
int HdfsCommand(Arguments arguments);
// The words after `hadoop jar`.
int HadoopJarCommand(Arguments arguments);

int HBaseCommand(Arguments arguments);

int ResumableCommand(Arguments arguments);

int RunsCommand(Arguments arguments);

int ServerCommand(Arguments arguments);

int ShellCommand(Arguments arguments);

int ShimsCommand(Arguments arguments);

}  // namespace ladle
