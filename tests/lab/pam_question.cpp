// A PAM module that asks one question, so that the lab's sshd can want passwords and codes that no account has.
// Its two arguments are the prompt and the right answer.

#include <security/pam_ext.h>
#include <security/pam_modules.h>

#include <cstdlib>
#include <cstring>
#include <memory>

int pam_sm_authenticate(pam_handle_t* pamh, int /*flags*/, int argc, const char** argv)
{
    char* response = nullptr;
    if (argc != 2 || pam_prompt(pamh, PAM_PROMPT_ECHO_OFF, &response, "%s", argv[0]) != PAM_SUCCESS) {
        return PAM_AUTH_ERR;
    }
    const std::unique_ptr<char, decltype(&std::free)> answer(response, &std::free);
    return answer && std::strcmp(answer.get(), argv[1]) == 0 ? PAM_SUCCESS : PAM_AUTH_ERR;
}

int pam_sm_setcred(pam_handle_t* /*pamh*/, int /*flags*/, int /*argc*/, const char** /*argv*/)
{
    return PAM_SUCCESS;
}
