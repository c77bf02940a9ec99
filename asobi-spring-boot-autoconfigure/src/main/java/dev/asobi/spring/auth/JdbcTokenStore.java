package dev.asobi.spring.auth;

import dev.asobi.spring.support.internal.Digests;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;

/** Tokens in a table, one row for each key. No connection or lock is held while the server is called. */
final class JdbcTokenStore implements AsobiTokenStore {

    private static final int VERSION = 1;

    private final DataSource dataSource;

    private final JdbcClient jdbc;

    private final TransactionTemplate transactions;

    private volatile boolean tableSeen;

    JdbcTokenStore(DataSource dataSource) {
        this.dataSource = dataSource;
        this.jdbc = JdbcClient.create(dataSource);
        // Of its own, so that it commits in a pool with no auto-commit, and whatever becomes of the caller's.
        this.transactions = new TransactionTemplate(new DataSourceTransactionManager(dataSource));
        this.transactions.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
    }

    @Override
    public Optional<Tokens> load(Key key) {
        return run(() -> this.jdbc
                .sql("SELECT * FROM asobi_tokens WHERE id = ?")
                .param(idOf(key))
                .query(JdbcTokenStore::tokensOf)
                .optional());
    }

    @Override
    public void save(Key key, Tokens tokens) {
        Object[] row = {
            VERSION,
            key.server(),
            key.identity(),
            tokens.playerId(),
            tokens.username(),
            tokens.accessToken(),
            tokens.refreshToken(),
            tokens.issuedAt().toString(),
            tokens.check(),
            idOf(key)
        };
        String update = """
                UPDATE asobi_tokens SET format_version = ?, server_url = ?, identity_name = ?, player_id = ?, username = ?,
                access_token = ?, refresh_token = ?, issued_at = ?, secret_check = ?, claimed = 0 WHERE id = ?""";
        if (update(update, row) == 0) {
            try {
                update("""
                        INSERT INTO asobi_tokens (format_version, server_url, identity_name, player_id, username, access_token,
                        refresh_token, issued_at, secret_check, claimed, id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?)""", row);
            } catch (DuplicateKeyException ex) {
                update(update, row);
            }
        }
    }

    @Override
    public void delete(Key key) {
        update("DELETE FROM asobi_tokens WHERE id = ?", idOf(key));
    }

    @Override
    public void delete(Key key, String refreshToken) {
        update("DELETE FROM asobi_tokens WHERE id = ? AND refresh_token = ?", idOf(key), refreshToken);
    }

    @Override
    public boolean claim(Key key, String refreshToken) {
        return update(
                        "UPDATE asobi_tokens SET claimed = 1 WHERE id = ? AND refresh_token = ? AND claimed = 0",
                        idOf(key),
                        refreshToken)
                == 1;
    }

    private int update(String sql, Object... values) {
        return run(() -> this.jdbc.sql(sql).params(values).update());
    }

    private <T> T run(Supplier<T> statement) {
        if (!this.tableSeen) {
            createTableIfMissing();
            this.tableSeen = true;
        }
        return this.transactions.execute((status) -> statement.get());
    }

    private void createTableIfMissing() {
        if (hasTable()) {
            return;
        }
        try {
            new ResourceDatabasePopulator(new ClassPathResource("schema.sql", JdbcTokenStore.class))
                    .execute(this.dataSource);
        } catch (DataAccessException ex) {
            // Another thread or replica may have got there first.
            if (!hasTable()) {
                throw new IllegalStateException(
                        "Cannot read or create the table asobi_tokens: " + ex.getMostSpecificCause(), ex);
            }
        }
    }

    private boolean hasTable() {
        try {
            this.transactions.execute((status) -> this.jdbc
                    .sql("SELECT id FROM asobi_tokens WHERE 1 = 0")
                    .query()
                    .listOfRows());
            return true;
        } catch (DataAccessException ex) {
            return false;
        }
    }

    // A digest, since a database may compare text without regard to case.
    private static String idOf(Key key) {
        return Digests.of(key.server() + "\n" + key.identity());
    }

    private static Tokens tokensOf(ResultSet row, int number) throws SQLException {
        int version = row.getInt("format_version");
        Assert.state(version == VERSION, () -> "The row has version " + version + ", from a newer release");
        return new Tokens(
                row.getString("player_id"),
                row.getString("username"),
                row.getString("access_token"),
                row.getString("refresh_token"),
                Instant.parse(row.getString("issued_at")),
                row.getString("secret_check"));
    }
}
