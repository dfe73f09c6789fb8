package io.redismq.samples.testing;

import java.util.Locale;

/** What the web site pushes to the list {@code signups}. */
public record Signup(String email) {

    /** The same for every spelling of one address. */
    public String mailbox() {
        return email.toLowerCase(Locale.ROOT);
    }
}
