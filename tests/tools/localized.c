/* Linked with the command, which then calls the library as a program does that has taken on its user's
 * locale. */
#include <locale.h>
#include <stdlib.h>

__attribute__((constructor)) static void take_on_locale(void) {
    if (!setlocale(LC_ALL, "")) abort();
}
