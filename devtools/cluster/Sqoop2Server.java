import java.lang.reflect.Field;
import org.apache.sqoop.server.SqoopJettyServer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** Sqoop 2's server on loopback. Its own launcher always listens on every address. */
public class Sqoop2Server {
  public static void main(String[] arguments) throws Exception {
    SqoopJettyServer server = new SqoopJettyServer();
    Field field = SqoopJettyServer.class.getDeclaredField("webServer");
    field.setAccessible(true);
    for (Object connector : ((Server) field.get(server)).getConnectors()) {
      ((ServerConnector) connector).setHost("127.0.0.1");
    }
    server.startServer();
    server.joinServerThread();
  }
}
