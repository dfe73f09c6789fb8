package io.redismq.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redismq.RedisMqTemplate;
import io.redismq.SendException;
import io.redismq.SendOptions;
import io.redismq.setup.RedisMq;
import io.redismq.setup.RedisMqBuilder;
import io.redismq.support.Logs;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

class AfterCommitTest extends DeferredWritesContract {
    @Override
    TestDatabase.Product product() {
        return TestDatabase.Product.H2;
    }

    @Override
    RedisMqBuilder configure(RedisMqBuilder builder) {
        return builder;
    }

    /** The commit itself waits for Redis. */
    @Override
    void awaitSent() {}

    @Test
    void aListElementIsStillExactlyItsPayload() {
        RedisMqTemplate mq = instance().template();
        database.commit(() -> {
            database.addEffect("order 17");
            mq.list(key).send("order 17", SendOptions.builder().afterCommit().build());
        });
        assertThat(bed.redis().opsForList().range(key, 0, -1)).containsExactly("order 17");
    }

    @Test
    void aFailureAfterTheCommitReachesTheCallerAndSparesEverythingElse() {
        RedisMq mq = instance();
        bed.redis().opsForValue().set(bed.key("string"), "not a list");
        assertThatThrownBy(() -> database.commit(() -> {
                    mq.template().list(bed.key("string")).send("refused", AFTER_COMMIT);
                    send(mq, "unrelated");
                    database.addEffect("order");
                    onAfterCommit(() -> received.add("a later callback"));
                }))
                .isInstanceOf(SendException.class)
                .hasMessageContainingAll("The transaction committed", "1 of 2", bed.key("string"));
        assertThat(database.effects()).containsExactly("order");
        assertThat(stored()).isOne();
        assertThat(received).containsExactly("a later callback");
    }

    @Test
    void aFailureThatNoCallerCanSeeIsLogged() {
        RedisMq mq = instance();
        Logs log = bed.closing(new Logs());
        bed.redis().opsForValue().set(key, "not a list");
        database.commit(() -> onAfterCommit(() -> send(mq, "secret")));
        assertThat(log.containing(key).toString())
                .contains("ERROR The transaction committed")
                .doesNotContain("secret");
    }

    @Test
    void aCommitOfUnknownOutcomeSendsNothingAndSaysSo() {
        RedisMq mq = instance();
        Logs log = bed.closing(new Logs());
        var doubtful = new TransactionTemplate(new JdbcTransactionManager(database.dataSource()) {
            @Override
            protected void doCommit(DefaultTransactionStatus status) {
                throw new TransactionSystemException("The connection broke");
            }
        });
        assertThatThrownBy(() -> doubtful.executeWithoutResult(status -> send(mq, "doubtful")))
                .hasMessage("The connection broke");
        assertThat(stored()).isZero();
        assertThat(log.containing("ERROR It is not known whether a transaction committed"))
                .hasSize(1);
    }
}
