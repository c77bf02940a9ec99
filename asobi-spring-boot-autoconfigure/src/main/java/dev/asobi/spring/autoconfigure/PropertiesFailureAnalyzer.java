package dev.asobi.spring.autoconfigure;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Explains properties that are wrong or contradict each other. */
class PropertiesFailureAnalyzer extends AbstractFailureAnalyzer<InvalidAsobiPropertiesException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, InvalidAsobiPropertiesException failure) {
        return new FailureAnalysis(failure.problem() + ".", failure.action() + ".", failure);
    }
}
