/** @file
 * Views of the caller's arrays, which copy nothing, and a matrix for results.
 */
#ifndef UNI_CPP_VIEWS_HPP
#define UNI_CPP_VIEWS_HPP

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <uni/cpp/handle.hpp>
#include <vector>

namespace uni
{
namespace detail
{

template <class Range> using pointer_of = decltype(std::data(std::declval<Range &>()));
template <class Range> using size_of = decltype(std::size(std::declval<Range &>()));

template <class Range, class T, class = void> inline constexpr bool holds = false;
template <class Range, class T>
inline constexpr bool holds<Range, T, std::void_t<pointer_of<Range>, size_of<Range>>> =
    std::is_convertible_v<std::remove_pointer_t<pointer_of<Range>> (*)[], T (*)[]>;

/* A range of fixed arrays, such as double[n][2] or std::vector<std::array<double, 2>>. */
template <class Range> using element_of = std::remove_pointer_t<pointer_of<Range>>;
template <class Array, class = void> inline constexpr std::size_t extent = std::extent_v<Array>;
template <class Array>
inline constexpr std::size_t extent<Array, std::void_t<decltype(std::tuple_size<Array>::value)>> =
    std::tuple_size<Array>::value;
template <class Range, class T, class = void> inline constexpr bool holds_arrays = false;
template <class Range, class T>
inline constexpr bool holds_arrays<Range, T, std::void_t<pointer_of<Range>>> =
    holds<element_of<Range>, T> &&extent<std::remove_const_t<element_of<Range>>> > 0;

/* Eigen's matrices, blocks and maps are known by their members, so its headers are not needed. */
template <class Range, class = void> inline constexpr bool is_strided = false;
template <class Range>
inline constexpr bool
    is_strided<Range, std::void_t<decltype(std::declval<Range &>().outerStride())>> = true;

inline void require(bool holds_true, const char *message)
{
    if (!holds_true)
        throw error(UNI_ERR_ARGUMENT, message);
}

inline void require_size(const char *what, std::size_t size, std::size_t wanted)
{
    if (size != wanted)
        throw error(UNI_ERR_ARGUMENT, std::string("the number of ") + what + " is " +
                                          std::to_string(size) + ", and must be " +
                                          std::to_string(wanted));
}

} // namespace detail

/** Contiguous values: an array, a std::vector, std::array or std::span, an Eigen vector, a list in
 * braces, or a pointer and a size. It does not own them. */
template <class T> class span
{
  public:
    span() = default;

    /* A template, so that {0, 1} is a list of values and no null pointer. */
    template <class U, class = std::enable_if_t<std::is_convertible_v<U (*)[], T (*)[]>>>
    span(U *data, std::size_t size) : data_(data), size_(size)
    {
    }

    template <class U = T, class = std::enable_if_t<std::is_const_v<U>>>
    span(const std::initializer_list<std::remove_const_t<T>> &values)
        : span(values.begin(), values.size())
    {
    }

    template <class Range, class = std::enable_if_t<detail::holds<Range, T>>>
    span(Range &&range) : data_(std::data(range)), size_(static_cast<std::size_t>(std::size(range)))
    {
        if constexpr (detail::is_strided<Range>)
            detail::require(
                size_ < 2 || (range.innerStride() == 1 &&
                              (range.outerSize() == 1 || range.outerStride() == range.innerSize())),
                "the values are not contiguous; copy them with eval()");
    }

    T *data() const noexcept { return data_; }
    std::size_t size() const noexcept { return size_; }
    T *begin() const noexcept { return data_; }
    T *end() const noexcept { return data_ + size_; }
    T &operator[](std::size_t index) const noexcept { return data_[index]; }

    /** data(), if there are `size` values of `what`. */
    T *sized(std::size_t size, const char *what) const
    {
        detail::require_size(what, size_, size);
        return size ? data_ : nullptr;
    }

    /** The same, or NULL if there are none. */
    T *sized_or_none(std::size_t size, const char *what) const
    {
        return size_ ? sized(size, what) : nullptr;
    }

  private:
    T *data_ = nullptr;
    std::size_t size_ = 0;
};

/** A matrix with a column for each state or instant: an Eigen matrix, block or map; a range of
 * fixed arrays, which are the columns; a uni::matrix; or whatever makes a span, column by column.
 */
template <class T> class columns
{
  public:
    columns() = default;

    template <class U, class = std::enable_if_t<std::is_convertible_v<U (*)[], T (*)[]>>>
    columns(U *data, std::size_t rows, std::size_t count, std::size_t leading_dimension)
        : data_(data), rows_(rows), count_(count), stride_(leading_dimension)
    {
    }

    template <class U = T, class = std::enable_if_t<std::is_const_v<U>>>
    columns(const std::initializer_list<std::remove_const_t<T>> &values) : columns(span<T>(values))
    {
    }

    template <class Range,
              class = std::enable_if_t<detail::holds<Range, T> || detail::holds_arrays<Range, T>>>
    columns(Range &&range) : count_(static_cast<std::size_t>(std::size(range)))
    {
        if constexpr (detail::holds_arrays<Range, T>) {
            using column = std::remove_const_t<detail::element_of<Range>>;
            data_ = count_ ? std::data(*std::data(range)) : nullptr;
            rows_ = detail::extent<column>;
            stride_ = sizeof(column) / sizeof(T);
        } else if constexpr (detail::is_strided<Range>) {
            take_strided(range);
        } else {
            data_ = std::data(range);
        }
    }

    T *data() const noexcept { return data_; }
    std::size_t count() const noexcept { return count_; }
    std::size_t stride() const noexcept { return stride_; }

    /** The same columns, once it is known that each has `rows` values of `what`. */
    columns with_rows(std::size_t rows, const char *what) const
    {
        if (rows_ > 0 || rows == 0) {
            detail::require_size(what, rows_ > 0 ? rows_ : count_, rows);
            return rows ? *this : columns();
        }
        if (count_ % rows != 0)
            detail::require_size(what, count_, count_ - count_ % rows + rows);
        return {data_, rows, count_ / rows, rows};
    }

    /** The same for inputs: `count` columns, or one for all, whose stride() is then 0. */
    columns as_inputs(std::size_t rows, std::size_t count) const
    {
        const columns shaped = with_rows(rows, "inputs");
        if (rows > 0 && shaped.count_ != 1)
            detail::require_size("columns of inputs", shaped.count_, count);
        return {shaped.data_, rows, shaped.count_, shaped.count_ == 1 ? 0 : shaped.stride_};
    }

  private:
    template <class Matrix> void take_strided(Matrix &matrix)
    {
        if constexpr (Matrix::IsVectorAtCompileTime) {
            data_ = span<T>(matrix).data();
        } else {
            static_assert(!Matrix::IsRowMajor, "a state is a column; pass matrix.transpose()");
            detail::require(matrix.innerStride() == 1 && matrix.outerStride() >= matrix.rows(),
                            "the columns are not contiguous; copy them with eval()");
            data_ = matrix.data();
            rows_ = static_cast<std::size_t>(matrix.rows());
            count_ = rows_ ? static_cast<std::size_t>(matrix.cols()) : 0;
            stride_ = static_cast<std::size_t>(matrix.outerStride());
        }
    }

    T *data_ = nullptr;
    std::size_t rows_ = 0; /* 0 for a flat range, whose length is then count_ */
    std::size_t count_ = 0, stride_ = 0;
};

/** A column-major result. Eigen::Map<Eigen::MatrixXd>(m.data(), m.rows(), m.cols()) views it. */
class matrix
{
  public:
    matrix() = default;

    /** Zeros or, unless it is NULL, a copy of `values`. */
    matrix(std::size_t rows, std::size_t cols, const double *values = nullptr)
        : rows_(rows), cols_(cols)
    {
        detail::require(rows == 0 || cols <= values_.max_size() / rows, "the result is too large");
        if (values)
            values_.assign(values, values + rows * cols);
        values_.resize(rows * cols);
    }

    std::size_t rows() const noexcept { return rows_; }
    std::size_t cols() const noexcept { return cols_; }
    std::size_t size() const noexcept { return values_.size(); }
    double *data() noexcept { return values_.data(); }
    const double *data() const noexcept { return values_.data(); }
    double &operator()(std::size_t row, std::size_t col) { return values_[col * rows_ + row]; }
    double operator()(std::size_t row, std::size_t col) const { return values_[col * rows_ + row]; }
    span<const double> col(std::size_t index) const { return {data() + index * rows_, rows_}; }

  private:
    std::size_t rows_ = 0, cols_ = 0;
    std::vector<double> values_;
};

} // namespace uni

#endif
