package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.DeadLetter;
import io.redismq.MqMessage;
import io.redismq.QueueName.Kind;
import io.redismq.support.Bed;
import io.redismq.support.Gate;
import io.redismq.support.TestQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.Parameter;

/** The base of tests that run once for each kind of queue that their {@code @EnumSource} names. */
@Execution(ExecutionMode.CONCURRENT)
abstract class QueueContract {

    @RegisterExtension
    final Bed bed = new Bed();

    final Gate gate = new Gate();

    @Parameter
    Kind kind;

    TestQueue queue;

    @BeforeEach
    void nameQueue() {
        queue = new TestQueue(bed, kind);
    }

    @AfterEach
    void releaseHandlers() {
        gate.open();
    }

    static void fail(MqMessage<?> message) {
        throw new IllegalStateException("attempt " + message.attempt() + " failed");
    }

    static void failOnce(MqMessage<?> message) {
        if (message.attempt() == 1) {
            fail(message);
        }
    }

    DeadLetter onlyDeadLetter() {
        eventually(() -> assertThat(bed.deadLetters()).hasSize(1));
        return bed.deadLetters().get(0);
    }
}
