// Picks the subcommand, and prints the help.
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/version.h"
#include "cli/command.h"

static const struct command *const commands[] = {
    &run_command,     &grade_command,  &serve_command,    &merge_command, &verify_command,
    &stress_command,  &gen_command,    &export_command,   &new_command,   &starter_command,
    &handout_command, &doctor_command, &describe_command,
};

static enum status print_overview(void) {
    AUTO_BUFFER struct buffer help = {0};
    buffer_add(&help, "Usage: judge COMMAND [OPTION]... [OPERAND]...\n\n"
                      "Builds a student's C, C++ or Python solution, runs it in a sandbox on a "
                      "problem's\ncases, and says whether it is right and why not.\n\nCommands:\n");
    for (size_t i = 0; i < COUNT(commands); i++)
        if (commands[i]->summary)
            buffer_printf(&help, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    buffer_add(&help,
               "\nExamples:\n"
               "  judge run problems/174 solution.c\n"
               "  judge run lab2/tests fizzbuzz.c --format text\n"
               "  judge grade 64 174 submissions.zip --roster gradebook.csv --out results\n\n"
               "`judge COMMAND --help` lists a command's options; `judge --version` gives the "
               "version.\nExit status: 0 accepted or done, 1 not accepted or a check failed, 2 "
               "bad usage or\ninput, 3 the judge or its host failed.\n");
    return print(&help, STATUS_OK);
}

static enum status print_help(const struct command *command) {
    AUTO_BUFFER struct buffer help = {0};
    buffer_printf(&help, "Usage: judge %s%s%s\n\n%s.\n", command->name, *command->usage ? " " : "",
                  command->usage, command->summary);
    if (*command->options)
        buffer_add(&help, "\nOptions:\n");
    options_describe(command->options, &help);
    buffer_printf(&help, "\nExamples:\n%s", command->examples);
    return print(&help, STATUS_OK);
}

static enum status dispatch(const struct command *command, int count, char **arguments) {
    AUTO_OPTIONS struct options options = {0};
    struct error error;
    if (!options_parse(count, arguments, command->options, &options, &error))
        return complain(&error);
    if (options.help && command->summary)
        return print_help(command);
    size_t operands = options.operands.count;
    if (operands < command->min_operands || operands > command->max_operands) {
        fail(&error, ERROR_INPUT, "too %s arguments; usage: judge %s %s",
             operands < command->min_operands ? "few" : "many", command->name, command->usage);
        return complain(&error);
    }
    enum status status = command->run(&options);
    finish_judging();
    return status;
}

static void prepare_process(void) {
    // A closed pipe and a full file are then errors with a message, not a silent death.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    // Or the next file opened would take the place of a stream that the caller closed.
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

int main(int argc, char **argv) {
    prepare_process();
    const char *word = argc > 1 ? argv[1] : "";
    if (equal(word, "--help") || equal(word, "-h") || equal(word, "help"))
        return print_overview();
    if (equal(word, "--version")) {
        AUTO_BUFFER struct buffer version = {0};
        buffer_printf(&version, "judge %s\n", judge_version);
        return print(&version, STATUS_OK);
    }
    for (size_t i = 0; i < COUNT(commands); i++)
        if (equal(word, commands[i]->name))
            return dispatch(commands[i], argc - 1, argv + 1);
    struct error error;
    if (argc > 1)
        fail(&error, ERROR_INPUT, "unknown command %s; `judge --help` lists the commands", word);
    else
        fail(&error, ERROR_INPUT, "no command given; `judge --help` lists the commands");
    return complain(&error);
}
