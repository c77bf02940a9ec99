package dev.asobi.spring.autoconfigure.internal.diagnostics;

import dev.asobi.spring.support.internal.AsobiSetupException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.annotation.Order;

/** Explains a wrong set-up. It precedes Boot's analyzer, which prints the value. */
@Order(0)
class SetupFailureAnalyzer extends AbstractFailureAnalyzer<AsobiSetupException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, AsobiSetupException failure) {
        return new FailureAnalysis(failure.problem() + ".", failure.action() + ".", failure);
    }
}
