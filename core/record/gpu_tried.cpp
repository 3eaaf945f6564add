#include "core/record/gpu_tried.h"

#include "core/record/run.h"

namespace fg {

std::vector<std::string> untriedIn(const Run& run)
{
    const Stream& stream = run.lead();
    std::vector<std::string> notices;
    for (const auto& [applies, notice] : {std::pair{stream.setting("engine") == "cuda", tried::cudaEngine},
                                          std::pair{stream.setting("engine") == "cufile", tried::cufileEngine},
                                          std::pair{stream.setting("real_gpus") == "true", tried::realSteps}}) {
        if (applies && !notice.empty()) {
            notices.emplace_back(notice);
        }
    }
    return notices;
}

} // namespace fg
