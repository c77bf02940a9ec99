package dev.asobi.sample.admin;

import dev.asobi.spring.protocol.AsobiException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.server.ResponseStatusException;

/** Turns the server's refusals into this service's answers. */
@RestControllerAdvice(assignableTypes = QuestController.class)
class QuestErrors {

    static ResponseStatusException noExtension() {
        return new ResponseStatusException(HttpStatus.NOT_IMPLEMENTED, "The Asobi server has no quests extension");
    }

    @ExceptionHandler
    ProblemDetail refused(AsobiException ex) {
        ProblemDetail problem = switch (ex.code()) {
            case "quests.already_claimed" ->
                ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, "This bot has already claimed that quest");
            case "rpc.unknown_method" -> noExtension().getBody();
            case "forbidden" ->
                ProblemDetail.forStatusAndDetail(HttpStatus.BAD_GATEWAY, "The Asobi server refused asobi.ops.secret");
            default -> ProblemDetail.forStatusAndDetail(HttpStatus.BAD_GATEWAY, ex.getMessage());
        };
        problem.setProperty("code", ex.code());
        return problem;
    }
}
