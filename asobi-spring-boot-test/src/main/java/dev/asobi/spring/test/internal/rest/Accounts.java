package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.data.Database;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Ids;
import dev.asobi.spring.test.internal.net.Sessions;
import java.time.Clock;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Every account. They outlast a restart. */
public final class Accounts {

    private final Map<String, Account> byId = new LinkedHashMap<>();

    private final Map<String, Account> byName = new HashMap<>();

    private final Map<List<String>, Account> byIdentity = new HashMap<>();

    private final Tokens tokens;

    private final Sessions sessions;

    private final Ids ids;

    private final Clock clock;

    private final RandomGenerator random;

    private final Database database;

    public Accounts(Tokens tokens, Sessions sessions, Database database, Ids ids, RandomGenerator random, Clock clock) {
        this.database = database;
        this.tokens = tokens;
        this.sessions = sessions;
        this.clock = clock;
        this.ids = ids;
        this.random = random;
    }

    /** Creates an account with a password, or refuses as registration does. */
    public Account register(String username, String password) {
        checkCredentials(username, password);
        Account account = create(username);
        account.password = password;
        account.displayName = username;
        return account;
    }

    public @Nullable Account named(String username) {
        return this.byName.get(username);
    }

    @Nullable
    public Account get(String id) {
        return this.byId.get(id);
    }

    @Nullable
    Account linkedTo(String provider, String uid) {
        return this.byIdentity.get(List.of(provider, uid));
    }

    public Collection<Account> all() {
        return this.byId.values();
    }

    /** Creates an account with no password and a name made up from the provider's. */
    Account createFor(String provider, String uid) {
        Account account = create(provider + "_" + HexFormat.of().toHexDigits(this.random.nextLong()));
        link(account, provider, uid);
        return account;
    }

    void upgrade(Account guest, String username, String password) {
        checkCredentials(username, password);
        unlink(guest, Account.GUEST);
        this.byName.remove(guest.username);
        this.byName.put(username, guest);
        guest.username = username;
        guest.password = password;
    }

    void link(Account account, String provider, String uid) {
        unlink(account, provider);
        account.identities.put(provider, uid);
        this.byIdentity.put(List.of(provider, uid), account);
    }

    void unlink(Account account, String provider) {
        String uid = account.identities.remove(provider);
        if (uid != null) {
            this.byIdentity.remove(List.of(provider, uid));
        }
    }

    /** Deletes an account with its tokens and data, and closes its sockets. */
    void erase(Account account) {
        List.copyOf(account.identities.keySet()).forEach(provider -> unlink(account, provider));
        this.database.erase(account.id);
        this.byId.remove(account.id);
        this.byName.remove(account.username);
        this.tokens.expireAll(account.id::equals);
        this.sessions.of(account.id).forEach(session -> session.link.close(1000, ""));
    }

    private Account create(String username) {
        Account account = new Account(this.ids.next(), username, this.clock.instant());
        this.byId.put(account.id, account);
        this.byName.put(username, account);
        return account;
    }

    private void checkCredentials(String username, String password) {
        Violations violations = new Violations();
        violations.length("username", username, 3, 32);
        violations.check("username", username.matches("[A-Za-z0-9_-]+"), "may hold only A-Z, a-z, 0-9, _ and -");
        violations.length("password", password, 8, 128);
        violations.refuseAs("fields");
        ErrorCode.USERNAME_TAKEN.throwIf(this.byName.containsKey(username));
    }
}
