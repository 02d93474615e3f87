/** @file
 * Ownership, and exceptions in both directions between C++ and C.
 */
#ifndef UNI_CPP_HANDLE_HPP
#define UNI_CPP_HANDLE_HPP

#include <atomic>
#include <exception>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <uni/uni.h>
#include <utility>

namespace uni
{

/** A call failed. what() names the cause. */
class error : public std::runtime_error
{
  public:
    error(uni_status status, const std::string &message) : runtime_error(message), status_(status)
    {
    }

    uni_status status() const noexcept { return status_; }

  private:
    uni_status status_;
};

/** Throws uni::error unless the status is UNI_OK. */
inline void check(uni_status status)
{
    if (status != UNI_OK)
        throw error(status, uni_last_error());
}

namespace detail
{

/* Where the call that this thread is making keeps the exception of a callback. */
inline thread_local std::exception_ptr *this_call = nullptr;

/* A C++ function that C calls. No exception may unwind through C, so it is kept until the call has
 * returned, and the function fails from then on. */
class callback
{
  public:
    virtual ~callback() = default;

    template <class Body> int enter(Body &&body) noexcept
    {
        std::exception_ptr *const own = this_call;
        if ((own && *own) || worker_threw_.load())
            return 1;
        try {
            return body();
        } catch (...) {
            const std::lock_guard<std::mutex> lock(mutex_);
            (own ? *own : from_worker_) = std::current_exception();
            worker_threw_ = from_worker_ != nullptr;
            return 1;
        }
    }

    /* What was thrown on one of the library's own threads. */
    std::exception_ptr take_from_worker()
    {
        if (!worker_threw_.load())
            return nullptr;
        const std::lock_guard<std::mutex> lock(mutex_);
        worker_threw_ = false;
        return std::exchange(from_worker_, nullptr);
    }

  private:
    std::mutex mutex_;
    std::atomic<bool> worker_threw_{false};
    std::exception_ptr from_worker_;
};

/* Calls a C function that may call `rhs`, or a progress function. */
template <class Function, class... Arguments>
void call(callback *rhs, Function function, Arguments... arguments)
{
    std::exception_ptr thrown;
    std::exception_ptr *const outer = std::exchange(this_call, &thrown);
    const uni_status status = function(arguments...);
    this_call = outer;
    const std::exception_ptr elsewhere = rhs ? rhs->take_from_worker() : nullptr;
    if (thrown || elsewhere)
        std::rethrow_exception(thrown ? thrown : elsewhere);
    check(status);
}

/* Calls a C function that writes a new object through its first argument. */
template <class Object, class Function, class... Arguments>
std::unique_ptr<Object, void (*)(Object *)> make(void (*destroy)(Object *), callback *rhs,
                                                 Function function, Arguments... arguments)
{
    Object *made = nullptr;
    try {
        call(rhs, function, &made, arguments...);
    } catch (...) {
        destroy(made);
        throw;
    }
    return {made, destroy};
}

/* Owns a C object, and shares the right-hand side that the object may call. It can be moved. */
template <class Object, class Pointer = std::unique_ptr<Object, void (*)(Object *)>> class handle
{
  public:
    /** The C handle, which stays this object's. */
    Object *get() const noexcept { return object_.get(); }

    const std::shared_ptr<callback> &rhs() const noexcept { return rhs_; }

    /** Calls a C function on this object. Exceptions of its right-hand side come back. */
    template <class Function, class... Arguments>
    void call(Function function, Arguments... arguments) const
    {
        detail::call(rhs_.get(), function, get(), arguments...);
    }

  protected:
    template <class Function, class... Arguments>
    handle(void (*destroy)(std::remove_const_t<Object> *), std::shared_ptr<callback> rhs,
           Function function, Arguments... arguments)
        : rhs_(std::move(rhs)), object_(make(destroy, rhs_.get(), function, arguments...))
    {
    }

  private:
    std::shared_ptr<callback> rhs_;
    Pointer object_;
};

inline std::string text(const char *string) { return string ? string : ""; }

/* The string that a C function allocates. */
template <class Function, class Object> std::string new_text(Function function, Object *object)
{
    return make(uni_text_free, nullptr, function, object).get();
}

} // namespace detail
} // namespace uni

#endif
