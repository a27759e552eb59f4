// Each reports through the shell the failures of single paths, and returns one that ends it.
#pragma once

#include "base/status.h"
#include "cli/fs/shell.h"

namespace ladle::fs_shell {

// list.cc
Status List(Shell& shell);

// inspect.cc
Status Test(Shell& shell);
Status Stat(Shell& shell);
Status Find(Shell& shell);

// sizes.cc
Status DiskUsage(Shell& shell);
Status Count(Shell& shell);
Status DiskFree(Shell& shell);

// print.cc
Status Concatenate(Shell& shell);
Status Text(Shell& shell);
Status Head(Shell& shell);
Status Tail(Shell& shell);

// create.cc
Status MakeDirectories(Shell& shell);
Status Touch(Shell& shell);
Status TouchEmpty(Shell& shell);

// copy.cc
Status Put(Shell& shell);
Status Get(Shell& shell);
Status Copy(Shell& shell);
Status MoveFromLocal(Shell& shell);
Status GetMerged(Shell& shell);
Status Append(Shell& shell);

// move.cc
Status Move(Shell& shell);

// remove.cc
Status Remove(Shell& shell);
Status RemoveDirectories(Shell& shell);
Status Expunge(Shell& shell);

// change.cc
Status ChangeMode(Shell& shell);
Status ChangeOwner(Shell& shell);
Status ChangeGroup(Shell& shell);
Status SetReplication(Shell& shell);

// acl.cc
Status GetAcl(Shell& shell);
Status SetAcl(Shell& shell);

}  // namespace ladle::fs_shell
