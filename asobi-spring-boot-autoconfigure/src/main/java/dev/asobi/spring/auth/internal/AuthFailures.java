package dev.asobi.spring.auth.internal;

import static dev.asobi.spring.support.internal.concurrent.Futures.unwrap;

import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.support.internal.logging.LogText;
import java.util.Map;
import java.util.Set;
import org.springframework.http.HttpStatus;

/** The failures that signing in raises itself, and what any failure means for the next step. */
public final class AuthFailures {

    static final String USERNAME_TAKEN = "auth.username_taken";

    static final String TOKEN_REFUSED = "auth.token_refused";

    static final String LOGGED_OUT = "auth.logged_out";

    static final String ERASED = "auth.erased";

    static final String CLOSED = "closed";

    static final String DATABASE_UNAVAILABLE = "database_unavailable";

    private static final Set<String> OTHER_FINAL_CODES =
            Set.of("validation_failed", "missing_field", "payload_too_large", CLOSED);

    /** Two first sign-ins of one identity met, and the loser finds the account next time. */
    private static final Set<String> RACES = Set.of("auth.already_registering", "guest.device_already_registered");

    /** The server reports an outage of Steam as a rejected ticket, with one of these reasons. */
    private static final Set<String> PROVIDER_OUTAGES =
            Set.of("steam_api_error", "steam_api_unavailable", "invalid_steam_response");

    private AuthFailures() {}

    /**
     * Returns whether a retry cannot help. It goes by the code and not by the status, since a proxy answers 404 or 403
     * too while the server is being deployed.
     */
    public static boolean isFinal(Throwable failure) {
        if (!(unwrap(failure) instanceof AsobiException refusal)
                || hasStatus(refusal, 429)
                || (refusal.status() != null && refusal.status().is5xxServerError())) {
            return false;
        }
        if (PROVIDER_OUTAGES.contains(String.valueOf(refusal.details().get("reason")))) {
            return false;
        }
        // An error of the database comes as a failed validation of no field, which the server calls "base".
        if (refusal.details().get("fields") instanceof Map<?, ?> fields
                && fields.keySet().equals(Set.of("base"))) {
            return false;
        }
        String code = refusal.code();
        return OTHER_FINAL_CODES.contains(code)
                || ((code.startsWith("auth.") || code.startsWith("guest.")) && !RACES.contains(code));
    }

    static boolean hasStatus(Throwable failure, int status) {
        return unwrap(failure) instanceof AsobiException refusal
                && refusal.status() != null
                && refusal.status().value() == status;
    }

    static boolean hasCode(Throwable failure, String code) {
        return unwrap(failure) instanceof AsobiException refusal
                && refusal.code().equals(code);
    }

    /** Returns whether the server may have done what a failed call asked. */
    static boolean mayHaveRun(AsobiException failure) {
        if (failure instanceof AsobiTimeoutException timeout) {
            return timeout.mayHaveRun();
        }
        if (failure instanceof AsobiConnectionException lost) {
            return lost.mayHaveRun();
        }
        return failure.status() == null || !failure.status().is4xxClientError();
    }

    public static AsobiException translate(Throwable failure) {
        Throwable cause = unwrap(failure);
        return (cause instanceof AsobiException known)
                ? known
                : new AsobiException(
                        "sign_in_failed",
                        "Signing in failed with " + cause.getClass().getName(),
                        cause);
    }

    static AsobiException usernameTaken(String username) {
        String message =
                "Cannot log in or register as '%s': the name belongs to someone else, or the password or secret has changed since it was registered";
        return refusal(USERNAME_TAKEN, HttpStatus.CONFLICT, message.formatted(LogText.of(username)));
    }

    static AsobiException tokenRefused() {
        return refusal(
                TOKEN_REFUSED,
                HttpStatus.UNAUTHORIZED,
                "The server refused the given access token, which cannot be refreshed: it has expired, was revoked or is another server's");
    }

    /** Returns a failure that the client reports in the server's place. */
    static AsobiException refusal(String code, HttpStatus status, String message) {
        return new AsobiException(code, code, message, Map.of(), status, null);
    }

    /** Wraps what the application's provider of credentials or tokens threw. */
    public static AsobiException credentialsUnavailable(String problem, RuntimeException cause) {
        return new AsobiException("credentials_unavailable", problem + ": " + LogText.of(cause), cause);
    }

    static AsobiException erased() {
        return new AsobiException(ERASED, "The account has been erased");
    }
}
