package io.redismq.samples.testing;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Stands for a mail server. */
@Component
class Mailer {

    private static final Logger log = LoggerFactory.getLogger(Mailer.class);

    void send(String subject, Signup to) {
        if (!to.email().contains("@")) {
            throw new IllegalArgumentException("No such mailbox");
        }
        log.info("Sent a mail: {}", subject);
    }
}
