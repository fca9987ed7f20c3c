/* tools/driver.h: finding the driver that belongs to this command, and making it the only one that programs see.
 * A failure is explained to the user and ends the process: no program may be left on another driver unnoticed. */
#pragma once

enum { EXIT_OWN_FAILURE = 125 };

/* Where the driver and the command's helper programs are. */
const char *driver_folder(void);

/* Calls `set` for each variable that selects the driver. A NULL value means that the variable must go. */
void driver_list_settings(void (*set)(const char *name, const char *value));

/* Says what errno has to say about `subject`, and ends the process. */
_Noreturn void fail(const char *subject);

/* As asprintf. The text lasts until the process ends. */
__attribute__((format(printf, 1, 2))) const char *format_text(const char *format, ...);
