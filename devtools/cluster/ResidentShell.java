import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.Base64;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ToolRunner;
import org.apache.log4j.ConsoleAppender;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.PatternLayout;

/**
 * Runs many commands of `hadoop fs` in one JVM. A line of input has a user, the text for standard
 * input and the command's words, with NUL between them. It is answered by a line with the exit
 * code, the output and the errors, the last two in base 64.
 */
public class ResidentShell {
  public static void main(String[] unused) throws Exception {
    PrintStream answers = System.out;
    BufferedReader commands =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    logAsHadoopDoes();
    Configuration site = new Configuration();
    site.size();
    Base64.Encoder base64 = Base64.getEncoder();
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      String[] fields = line.split("\0", -1);
      ByteArrayOutputStream output = new ByteArrayOutputStream();
      ByteArrayOutputStream errors = new ByteArrayOutputStream();
      System.setIn(new ByteArrayInputStream(fields[1].getBytes(StandardCharsets.UTF_8)));
      System.setOut(new PrintStream(output, true, "UTF-8"));
      System.setErr(new PrintStream(errors, true, "UTF-8"));
      int code = run(fields[0], Arrays.copyOfRange(fields, 2, fields.length), site);
      answers.printf(
          "%d,%s,%s%n",
          code & 255,
          base64.encodeToString(output.toByteArray()),
          base64.encodeToString(errors.toByteArray()));
    }
    answers.flush();
    System.exit(0);
  }

  private static void logAsHadoopDoes() {
    ConsoleAppender console =
        new ConsoleAppender(new PatternLayout("%d{ISO8601} %p %c{2}: %m%n"), "System.err");
    console.setFollow(true);
    console.activateOptions();
    Logger.getRootLogger().removeAllAppenders();
    Logger.getRootLogger().addAppender(console);
    // Its thread may complain of one command while the next is running.
    Logger.getLogger("org.apache.hadoop.hdfs.DataStreamer").setLevel(Level.OFF);
  }

  // Hadoop keeps a file system for each login, so a new login also forgets the last command's -D.
  private static int run(String user, String[] words, Configuration site) throws Exception {
    Configuration settings = new Configuration(site);
    PrivilegedExceptionAction<Integer> command =
        () -> ToolRunner.run(settings, new FsShell(settings), words);
    return UserGroupInformation.createRemoteUser(user).doAs(command);
  }
}
