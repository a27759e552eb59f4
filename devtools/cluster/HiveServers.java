import java.lang.reflect.Field;
import java.net.InetAddress;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.security.HadoopThriftAuthBridge;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.hive.service.server.HiveServer2;

/**
 * Runs a metastore and several HiveServer2s in one JVM, which starts sooner than several would.
 * Each argument has one HiveServer2's own settings: NAME=VALUE,NAME=VALUE.
 */
public class HiveServers {
  public static void main(String[] servers) throws Exception {
    listenOnLoopbackOnly();
    Configuration settings = MetastoreConf.newMetastoreConf();
    // Hive's own creation of its schema leaves out the tables for transactions.
    TxnDbUtil.prepDb(settings);
    int port = MetastoreConf.getIntVar(settings, MetastoreConf.ConfVars.SERVER_PORT);
    new Thread(() -> serveMetastore(port, settings)).start();
    for (String own : servers) {
      HiveConf merged = new HiveConf();
      for (String setting : own.split(",")) {
        String[] parts = setting.split("=", 2);
        merged.set(parts[0], parts[1]);
      }
      HiveServer2 server = new HiveServer2();
      server.init(merged);
      server.start();
    }
  }

  private static void serveMetastore(int port, Configuration settings) {
    try {
      HiveMetaStore.startMetaStore(port, HadoopThriftAuthBridge.getBridge(), settings);
    } catch (Throwable failure) {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  /** The servers take the wildcard address, whatever their settings say. */
  private static void listenOnLoopbackOnly() throws ReflectiveOperationException {
    Field field = InetAddress.class.getDeclaredField("impl");
    field.setAccessible(true);
    Object resolver = field.get(null);
    Field wildcard = resolver.getClass().getDeclaredField("anyLocalAddress");
    wildcard.setAccessible(true);
    wildcard.set(resolver, InetAddress.getLoopbackAddress());
  }
}
