"""Ladle's Spark driver. It uses only the JVM's own operations, so workers need no Python.

The coordinator (application.cc) writes a line of JSON at a time to spark-submit's standard input,
and picks this script's lines out of its output.
"""

import json
import os
import queue
import threading
from typing import Any

from pyspark.java_gateway import launch_gateway

# The executors' JVMs only start programs, so the optimising compiler would be their main work.
QUICK_JVM = "-XX:TieredStopAtLevel=1"


def say(**words: object) -> None:
    # One write, and a short one, so that no line of the log gets in between.
    os.write(1, f"\nladle-driver {json.dumps(words)}\n".encode())


def listen(jvm: Any, orders: "queue.Queue[Any]") -> None:
    """The input ends with the coordinator, however that ends, and so does the application."""
    try:
        lines = jvm.java.util.Scanner(getattr(jvm.System, "in"), "UTF-8")
        while lines.hasNextLine():
            orders.put(json.loads(lines.nextLine()))
    finally:
        os._exit(0)


def configure(jvm: Any, order: Any) -> Any:
    conf = jvm.SparkConf()
    for name, value in order["settings"].items():
        conf.set(name, value)
    tasks = order["tasks"]
    task_cores = conf.getInt("spark.task.cpus", 1)
    at_once = max(conf.getInt("spark.executor.cores", 1) // task_cores, 1)
    # Standalone Spark would take the whole cluster, and the others two executors.
    conf.setIfMissing("spark.cores.max", str(-(-tasks // at_once) * at_once * task_cores))
    if not conf.getBoolean("spark.dynamicAllocation.enabled", False):
        conf.setIfMissing("spark.executor.instances", str(-(-tasks // at_once)))
    # A task's memory is outside the JVM.
    conf.setIfMissing("spark.executor.memoryOverhead", f"{384 + 512 * at_once}m")
    conf.setIfMissing("spark.files.useFetchCache", "false")
    options = "spark.executor.extraJavaOptions"
    return conf.set(options, f"{QUICK_JVM} {conf.get(options, '')}")


def describe(error: Exception) -> str:
    cause = getattr(error, "java_exception", None)
    if cause and cause.getClass().getSimpleName() == "ExecutionException":
        cause = cause.getCause()
    return str(cause.toString() if cause else error).split("\n")[0][:700]


def await_run(run: int, action: Any) -> None:
    try:
        action.get()
        say(run=run)
    except Exception as error:
        say(run=run, failure=describe(error))


def serve(jvm: Any, orders: "queue.Queue[Any]") -> None:
    order = orders.get()
    context = jvm.JavaSparkContext(configure(jvm, order))
    for file in order["files"]:
        context.addFile(jvm.java.io.File(file).toURI().toString())
    folder = jvm.org.apache.spark.SparkFiles.getRootDirectory() if context.isLocal() else "."
    command = ["sh", *(f"{folder}/{os.path.basename(file)}" for file in order["files"])]
    host = context.getConf().get("spark.driver.host")
    say(host=host, bind=context.getConf().get("spark.driver.bindAddress", host))
    actions: dict[int, Any] = {}
    for order in iter(orders.get, None):
        if "cancel" in order:
            action = actions.pop(order["cancel"])
            if not action.isDone():
                action.cancel(True)
            continue
        # A ticket holds the key. As the RDD's data, it reaches only the tasks' standard input.
        tickets = [json.dumps(dict(order["ticket"], task=task)) for task in range(order["tasks"])]
        action = context.parallelize(tickets, len(tickets)).pipe(command).countAsync()
        actions[order["run"]] = action
        threading.Thread(target=await_run, args=(order["run"], action), daemon=True).start()


def main() -> None:
    """Spark stops the application when this process has ended."""
    jvm = launch_gateway().jvm
    orders: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=listen, args=(jvm, orders), daemon=True).start()
    try:
        serve(jvm, orders)
    except Exception as error:
        say(failure=describe(error))
    os._exit(1)


main()
