package dev.asobi.spring.autoconfigure;

import java.util.Objects;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Runs where a JDBC URL is given, as it is by {@code .ci/run}. */
@EnabledIfEnvironmentVariable(named = "POSTGRES_TEST_URL", matches = ".+")
class PostgresLockRegistryTests extends LockRegistryTests {

    @Override
    DataSource database() {
        DriverManagerDataSource database =
                new DriverManagerDataSource(Objects.requireNonNull(System.getenv("POSTGRES_TEST_URL")));
        // A schema of its own, so that no test meets the locks of another.
        String schema = "test_" + UUID.randomUUID().toString().replace("-", "");
        JdbcClient.create(database).sql("CREATE SCHEMA " + schema).update();
        database.setSchema(schema);
        return database;
    }

    @Override
    String platform() {
        return "postgresql";
    }
}
