package io.redismq.spring.autoconfigure;

import io.redismq.MqConfigurationException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows the mistake and its fix in place of a stack trace. */
final class MqConfigurationFailureAnalyzer extends AbstractFailureAnalyzer<MqConfigurationException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, MqConfigurationException cause) {
        return new FailureAnalysis(cause.problem(), cause.fix(), cause);
    }
}
