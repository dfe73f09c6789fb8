package io.redismq;

/** The settings, or the server's, cannot work. The message names the mistake and the fix. */
public final class MqConfigurationException extends RedisMqException {

    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String fix;

    public MqConfigurationException(String problem, String fix) {
        super(problem + " " + fix, null);
        this.problem = problem;
        this.fix = fix;
    }

    public String problem() {
        return problem;
    }

    public String fix() {
        return fix;
    }
}
