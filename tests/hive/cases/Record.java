import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.Driver;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Asks real Hive for the answers that files of cases lack. `./dev hive-answers` runs it. */
public class Record {
  private static final HiveConf conf = new HiveConf(SessionState.class);
  private static final Pattern TABLE = Pattern.compile("(?:create table|insert into) (\\w+)");
  /** After this line each case is "EXPRESSION from TABLE", so that many can share a query. */
  private static final String ONE_EXPRESSION_EACH = "# One expression each.";
  private static final int MOST_SHARING = 24;
  private static final String ANSWER = "  hive: ";

  /** The statements that make each table which no case has needed yet. Each costs a job. */
  private static final Map<String, List<String>> unmade = new LinkedHashMap<>();

  /** Takes the script of the tables, and reads the names of the files from standard input. */
  public static void main(String[] arguments) throws Exception {
    // Hive's threads would keep the JVM alive.
    Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
      failure.printStackTrace();
      System.exit(1);
    });
    startHive();
    String tables = new String(Files.readAllBytes(Paths.get(arguments[0])), "UTF-8");
    for (String statement : tables.trim().split(";\n?")) {
      Matcher table = TABLE.matcher(statement);
      if (!table.find()) throw new Exception("No table is named in " + statement);
      unmade.computeIfAbsent(table.group(1), name -> new ArrayList<>()).add(statement);
    }
    BufferedReader names = new BufferedReader(new InputStreamReader(System.in));
    for (String name; (name = names.readLine()) != null; System.out.println("recorded " + name)) {
      record(Paths.get(name));
    }
    System.exit(0);
  }

  /** In this process, with a catalog of its own. */
  private static void startHive() throws Exception {
    Path folder = Files.createTempDirectory("hive-cases");
    conf.set("hive.metastore.uris", "");
    conf.set("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:cases;create=true");
    conf.set("datanucleus.schema.autoCreateAll", "true");
    conf.set("hive.metastore.schema.verification", "false");
    conf.set("hive.metastore.warehouse.dir", folder.resolve("warehouse").toUri().toString());
    conf.set("hive.exec.scratchdir", folder.resolve("scratch").toUri().toString());
    conf.set("hive.default.fileformat", "sequencefile"); // Holds line breaks.
    conf.set("hive.vectorized.execution.enabled", "false");
    conf.set("hive.auto.convert.join", "false");
    conf.set("hive.strict.checks.type.safety", "false");
    conf.set("hive.stats.autogather", "false");
    conf.set("hive.stats.column.autogather", "false");
    conf.set("hive.exec.counters.pull.interval", "20");
    conf.set("mapreduce.task.io.sort.mb", "4");
    SessionState.start(conf);
  }

  private static boolean lacksAnswer(List<String> lines, int i) {
    String line = lines.get(i);
    boolean isCase = !line.isEmpty() && !line.startsWith("#") && !line.startsWith(" ");
    return isCase && (i + 1 == lines.size() || !lines.get(i + 1).startsWith(ANSWER));
  }

  private static void record(Path file) throws Exception {
    List<String> lines = Files.readAllLines(file);
    int sharingFrom = lines.indexOf(ONE_EXPRESSION_EACH);
    for (int i = 0; i < lines.size(); ++i) {
      if (!lacksAnswer(lines, i)) continue;
      List<String> answers = new ArrayList<>();
      if (sharingFrom < 0 || i < sharingFrom) {
        answers.add(answer(lines.get(i)));
      } else {
        String from = lines.get(i).substring(lines.get(i).lastIndexOf(" from "));
        List<String> expressions = new ArrayList<>();
        for (int j = i; j < Math.min(lines.size(), i + MOST_SHARING); ++j) {
          if (!lacksAnswer(lines, j) || !lines.get(j).endsWith(from)) break;
          expressions.add(lines.get(j).substring(0, lines.get(j).length() - from.length()));
        }
        answerTogether(expressions, from, answers);
      }
      for (int j = 0; j < answers.size(); ++j) lines.add(i + 2 * j + 1, ANSWER + answers.get(j));
    }
    Files.write(file, lines);
  }

  private static String answer(String line) throws Exception {
    boolean isQuery = line.matches("(select|with|from) .*");
    Rows rows = run(isQuery ? line : line.startsWith("ordered ") ? line.substring(8) : "select " + line);
    return rows == null ? "error" : spelt(rows.types, rows.texts, !isQuery);
  }

  /** Halves the list until each part runs, and has no tab in a value. */
  private static void answerTogether(List<String> expressions, String from, List<String> answers)
      throws Exception {
    int count = expressions.size();
    if (count == 1) {
      answers.add(answer(expressions.get(0) + from));
      return;
    }
    Rows rows = run("select " + String.join(", ", expressions) + from);
    if (rows == null || rows.texts.stream().anyMatch(row -> row.split("\t", -1).length != count)) {
      answerTogether(expressions.subList(0, count / 2), from, answers);
      answerTogether(expressions.subList(count / 2, count), from, answers);
      return;
    }
    for (int i = 0; i < count; ++i) {
      List<String> column = new ArrayList<>();
      for (String row : rows.texts) column.add(row.split("\t", -1)[i]);
      answers.add(spelt(rows.types.subList(i, i + 1), column, true));
    }
  }

  private static class Rows {
    final List<String> types = new ArrayList<>();
    final List<String> texts = new ArrayList<>();
  }

  /** Null if Hive refuses it. */
  private static Rows run(String statement) throws Exception {
    for (String word : statement.toLowerCase().split("\\W+")) {
      List<String> steps = unmade.remove(word);
      if (steps == null) continue;
      for (String step : steps) {
        if (run(step) == null) throw new Exception("Hive refused " + step);
      }
    }
    try (Driver driver = new Driver(conf)) {
      if (driver.run(statement).getResponseCode() != 0) return null;
      Rows rows = new Rows();
      while (driver.getResults(rows.texts)) {}
      List<FieldSchema> columns = driver.getSchema().getFieldSchemas();
      if (columns != null) columns.forEach(column -> rows.types.add(column.getType()));
      return rows;
    } catch (Exception | Error failure) {
      System.err.println(statement + ": " + failure);
      return null;
    }
  }

  private static String spelt(List<String> types, List<String> rows, boolean isOrdered) {
    rows.replaceAll(Record::shown);
    if (!isOrdered) Collections.sort(rows);
    return String.join(", ", types) + " = " + (rows.isEmpty() ? "no rows" : String.join(" | ", rows));
  }

  private static String shown(String row) {
    List<String> values = new ArrayList<>();
    for (String value : row.split("\t", -1)) {
      StringBuilder text = new StringBuilder();
      for (char c : value.toCharArray()) text.append(c < ' ' ? String.format("\\x%02x", (int) c) : c);
      boolean isQuoted = value.isEmpty() || value.startsWith(" ") || value.endsWith(" ");
      values.add(isQuoted ? "'" + text + "'" : text.toString());
    }
    return String.join(", ", values);
  }
}
