import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.master.HMaster;
import org.apache.hadoop.hbase.thrift.ThriftServer;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/**
 * Runs HBase and several Thrift gateways in one JVM, which starts sooner than several would. An
 * argument is "master", or one gateway's own settings: NAME=VALUE,NAME=VALUE.
 */
public class HBaseServers {
  private interface Server {
    void serve() throws Exception;
  }

  private static class Gateway extends ThriftServer {
    Gateway(Configuration settings) {
      super(settings);
    }

    @Override
    protected void setupParamters() throws java.io.IOException {
      super.setupParamters();
      // It would look for its Kerberos key under the machine's name.
      host = "localhost";
    }
  }

  public static void main(String[] servers) throws Exception {
    DefaultMetricsSystem.setMiniClusterMode(true);
    for (String own : servers) {
      if (own.equals("master")) {
        start(() -> HMaster.main(new String[] {"start"}));
        awaitMaster();
        createWhatThriftCannot();
        continue;
      }
      Configuration settings = HBaseConfiguration.create();
      for (String setting : own.split(",")) {
        String[] parts = setting.split("=", 2);
        settings.set(parts[0], parts[1]);
      }
      Gateway gateway = new Gateway(settings);
      start(() -> gateway.run(new String[] {"start"}));
    }
  }

  private static void awaitMaster() throws InterruptedException {
    while (true) {
      Thread.sleep(500);
      try (Connection connection = ConnectionFactory.createConnection()) {
        connection.getAdmin().listNamespaceDescriptors();
        return;
      } catch (java.io.IOException starting) {
        System.err.println("Waiting for the master: " + starting);
      }
    }
  }

  private static void createWhatThriftCannot() throws java.io.IOException {
    try (Connection connection = ConnectionFactory.createConnection()) {
      Admin admin = connection.getAdmin();
      admin.createNamespace(NamespaceDescriptor.create("space").build());
      admin.createTable(
          TableDescriptorBuilder.newBuilder(TableName.valueOf("divided"))
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of("f"))
              .build(),
          new byte[][] {{'2'}, {'4'}, {'6'}, {'8'}});
    }
  }

  private static void start(Server server) {
    new Thread(
            () -> {
              try {
                server.serve();
              } catch (Throwable failure) {
                failure.printStackTrace();
                Runtime.getRuntime().halt(1);
              }
            })
        .start();
  }
}
