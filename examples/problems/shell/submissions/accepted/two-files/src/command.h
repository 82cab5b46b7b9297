#pragma once

// Runs a program, and waits for it. `words` ends with NULL.
void run_command(char *words[], int count);
