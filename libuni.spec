Name:           libuni
Version:        0.2.0
Release:        1%{?dist}
Summary:        Learn, simulate and control dynamic systems
# GSL is GPL-3.0-or-later, which binds programs that are distributed with this build.
License:        BSD-3-Clause
Source0:        %{name}-%{version}.tar.xz

%{!?blas:%global blas flexiblas}

# With link-time optimisation, each test program would compile the whole library again.
%global _lto_cflags %{nil}

# The module that reads MATLAB files is private to the command.
%global __provides_exclude_from ^%{_libdir}/uni/

BuildRequires:  cmake
BuildRequires:  gcc
BuildRequires:  gcc-c++
BuildRequires:  libcsv-devel
BuildRequires:  make
BuildRequires:  meson >= 0.61
BuildRequires:  pkgconfig(%{blas})
BuildRequires:  pkgconfig(check)
BuildRequires:  pkgconfig(expat)
BuildRequires:  pkgconfig(gsl)
BuildRequires:  pkgconfig(jansson)
BuildRequires:  pkgconfig(lapacke)
BuildRequires:  pkgconfig(libzip)
BuildRequires:  pkgconfig(matio)
BuildRequires:  pkgconfig(zlib)
BuildRequires:  python3

%description
libuni learns a dynamic system from its equations or from logs, as an
approximator inside a numerical integrator. It then simulates, forecasts and
controls that system.

%package export
Summary:        Write libuni models as C, FMU or ONNX files
Requires:       %{name}%{?_isa} = %{version}-%{release}

%description export
The companion library that writes a model as C source, as an FMU or as an ONNX
graph, so that it runs without libuni.

%package devel
Summary:        Development files for libuni
Requires:       %{name}%{?_isa} = %{version}-%{release}
Requires:       %{name}-export%{?_isa} = %{version}-%{release}

%description devel
The C and C++ headers, the Fortran module, and the pkg-config and CMake files.

%package -n uni
Summary:        Learn, simulate and control dynamic systems from the command line
Requires:       %{name}-export%{?_isa} = %{version}-%{release}

%description -n uni
The uni command, which learns from equation files and tables, and simulates,
validates, controls and exports the models. The manual is included.

%prep
%autosetup

%build
# The vector kernels rely on the unrolling of -O3.
export CFLAGS="%{optflags} -O3"
%meson -Dblas=%{blas}
%meson_build

%install
%meson_install
mv %{buildroot}%{_datadir}/zsh/vendor-completions %{buildroot}%{_datadir}/zsh/site-functions

%check
%meson_test

%files
%license LICENSE
%{_libdir}/libuni.so.0*

%files export
%{_libdir}/libuni-export.so.0*

%files devel
%{_includedir}/uni/
%{_libdir}/cmake/uni/
%{_libdir}/libuni.so
%{_libdir}/libuni-export.so
%{_libdir}/pkgconfig/uni.pc
%{_libdir}/pkgconfig/uni-export.pc

%files -n uni
%doc docs/*.md docs/examples
%{_bindir}/uni
%{_libdir}/uni/
%{_mandir}/man1/uni.1*
%{_datadir}/bash-completion/completions/uni.bash
%{_datadir}/fish/vendor_completions.d/uni.fish
%{_datadir}/zsh/site-functions/_uni

%changelog
* Mon Jan 04 2027 Libuni maintainers <maintainers@users.noreply.libuni.example> - 0.2.0-1
- See CHANGELOG.md.

* Sat Jan 02 2027 Libuni maintainers <maintainers@users.noreply.libuni.example> - 0.1.0-1
- First release.
