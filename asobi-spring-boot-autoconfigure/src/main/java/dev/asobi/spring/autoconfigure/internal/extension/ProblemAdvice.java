package dev.asobi.spring.autoconfigure.internal.extension;

import dev.asobi.spring.auth.internal.TokenOwners;
import dev.asobi.spring.http.internal.AccessRefusal;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/**
 * Passes on the refusals that are about a caller's request, and no others: what the server thinks of this service's own
 * credentials is for the log. No exception's message is passed on, since it may name the server, an account or a property.
 */
@RestControllerAdvice
public class ProblemAdvice {

    private static final Pattern SERVICE_FAULTS =
            Pattern.compile("(auth|guest|rpc)[.].*|unauthenticated|internal|not_ready");

    private static final Log logger = LogFactory.getLog(ProblemAdvice.class);

    @ExceptionHandler
    ResponseEntity<ProblemDetail> answer(AsobiException failure) {
        if (failure.code().equals(TokenOwners.INVALID_TOKEN)) {
            return ResponseEntity.of(coded(HttpStatus.UNAUTHORIZED, "The token is not valid", failure))
                    .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer error=\"invalid_token\"")
                    .build();
        }
        HttpStatusCode status = statusForCaller(failure);
        if (status != null) {
            ProblemDetail problem = coded(status, "The game server refused the request", failure);
            if (!failure.details().isEmpty()) {
                problem.setProperty("details", failure.details());
            }
            return ResponseEntity.of(problem).build();
        }
        logger.warn("A request failed on its call to Asobi: " + failure.getMessage());
        return ResponseEntity.of(
                        ProblemDetail.forStatusAndDetail(statusOfOutage(failure), "The call to the game server failed"))
                .build();
    }

    private static @Nullable HttpStatusCode statusForCaller(AsobiException failure) {
        if (failure instanceof AccessRefusal
                || SERVICE_FAULTS.matcher(failure.code()).matches()
                || isServiceRateLimited(failure)) {
            return null;
        }
        HttpStatusCode status = failure.status();
        if (status == null) {
            // On a socket, an extension's refusal has no status.
            return (failure instanceof AsobiRpcException) ? HttpStatus.BAD_REQUEST : null;
        }
        return (status.is4xxClientError() && status.value() != 401) ? status : null;
    }

    private static HttpStatus statusOfOutage(AsobiException failure) {
        if (failure instanceof AsobiTimeoutException) {
            return HttpStatus.GATEWAY_TIMEOUT;
        }
        return isServiceRateLimited(failure) ? HttpStatus.SERVICE_UNAVAILABLE : HttpStatus.BAD_GATEWAY;
    }

    /** The server counts calls by address, so this is the service's limit and not the caller's. */
    private static boolean isServiceRateLimited(AsobiException failure) {
        return failure.code().equals("rate_limited") && !(failure instanceof AsobiRpcException);
    }

    private static ProblemDetail coded(HttpStatusCode status, String detail, AsobiException failure) {
        ProblemDetail problem = ProblemDetail.forStatusAndDetail(status, detail);
        problem.setProperty("code", failure.code());
        return problem;
    }
}
