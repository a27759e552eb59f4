// One try at a job whose splits run on a cluster.
//
// The coordinator still pins, prepares and publishes. Where both ends can be shared, each task
// unwraps their parcels (spread.h). Otherwise one task has all the splits (lodger.h).
#pragma once

#include <memory>
#include <vector>

#include "engine/transfer.h"
#include "hbase/address.h"
#include "jobs/ends.h"

namespace ladle {

class Cluster;
class Lodger;

// Refuses a job with an end that no other host can reach, as far as its spec tells.
Status CheckForTasks(const Attempt& attempt);

// Whether that, or a transfer by tasks, failed only because none can do one of the job's ends. The
// message says which. Nothing has been published, so the job can run here instead.
bool StaysHere(const Status& status);

// It must outlive the attempt's Source and Sink.
class Tasks {
 public:
  // `pace` is that of --max-rate, or empty.
  Tasks(Cluster& cluster, Attempt& attempt, Pace pace);
  ~Tasks();

  // As TransferOptions::run_splits.
  Result<std::vector<Receipt>> RunSplits(const PlannedTransfer& plan);

  // The same database, whose Sources and Sinks lodge in a task unless they can be shared.
  std::unique_ptr<Database> Lodging(std::unique_ptr<Database> database, const Login& login);

  // As hbase::MakeSource() and hbase::MakeSink().
  std::unique_ptr<Source> LodgeScan(hbase::Address address, hbase::ScanSpec scan);
  std::unique_ptr<Sink> LodgePut(hbase::Address address, hbase::PutSpec put);

 private:
  friend class LodgingDatabase;

  Result<std::vector<Receipt>> RunPieces(const PlannedTransfer& plan);
  // Makes it a job of one task.
  Lodger& TheLodger();

  Cluster& cluster_;
  Attempt& attempt_;
  Pace pace_;
  std::unique_ptr<Lodger> lodger_;
};

}  // namespace ladle
