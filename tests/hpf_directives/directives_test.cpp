#include "fortran/hpf/directives.h"

#include <gtest/gtest.h>

namespace narabi::fortran::hpf {
namespace {

const Dialect fixedForm{.fixedForm = true};

std::string show(const std::string& text) {
  return text;
}
std::string show(int number) {
  return std::to_string(number);
}
std::string show(const Bounds& bounds) {
  return bounds.lower + ":" + bounds.upper;
}
std::string show(const Format& format) {
  const char* names[] = {"*", "block", "cyclic", "gen_block", "indirect"};
  return names[static_cast<int>(format.kind)] + (format.argument.empty() ? "" : " " + format.argument);
}
std::string show(const AlignSubscript& subscript) {
  const std::string dimension = show(subscript.dimension);
  switch (subscript.kind) {
  case AlignSubscript::Kind::Dummy: return "#" + dimension + " " + subscript.stride + " " + subscript.offset;
  case AlignSubscript::Kind::Triplet: return dimension + "=" + subscript.offset + "::" + subscript.stride;
  case AlignSubscript::Kind::Fixed: return subscript.offset;
  default: return "*";
  }
}
template <class T> std::string show(const std::vector<T>& items) {
  std::string text;
  for (const T& item : items)
    text += (text.empty() ? "" : ",") + show(item);
  return "[" + text + "]";
}
std::string show(const Processors& processors) {
  return "processors " + processors.name + show(processors.shape);
}
std::string show(const Template& declared) {
  return "template " + declared.name + show(declared.shape);
}
std::string show(const Distribute& distribute) {
  return "distribute " + distribute.name + show(distribute.formats) + distribute.onto;
}
std::string show(const Align& align) {
  return "align " + align.name + "/" + show(align.rank) + " " + align.target + show(align.subscripts) +
         (align.colons.empty() ? "" : show(align.colons));
}
std::string show(const Independent& loop) {
  return "independent " + show(loop.fresh) + show(loop.reductions) +
         (loop.home ? loop.home->name + show(loop.home->subscripts) : "");
}
std::string show(const OnHome& on) {
  return "on " + on.home.name + show(on.home.subscripts);
}
std::string show(const IndexReuse& reuse) {
  return "reuse " + reuse.condition + show(reuse.names);
}
std::string show(const Hint& hint) {
  return hint.keyword + show(hint.names);
}

/// The directives, and then each diagnostic as the text from its offset to the end of the line.
std::string read(const std::string& text, const Dialect& dialect = {}) {
  const Directives found = readDirectives(text, dialect);
  std::string shown;
  for (const Directive& directive : found.directives)
    shown += (directive.remaps ? "; re" : "; ") +
             std::visit([](const auto& kind) { return show(kind); }, directive.kind);
  for (const Diagnostic& diagnostic : found.diagnostics)
    shown += (diagnostic.isError ? "; error@" : "; warning@") +
             text.substr(diagnostic.offset, text.find('\n', diagnostic.offset) - diagnostic.offset);
  return shown.empty() ? "" : shown.substr(2);
}

/// Each directive means the same in free form, and in fixed form with and without its blanks.
void expectAll(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (auto [directive, expected] : cases) {
    EXPECT_EQ(read("!HPF$ " + directive), expected) << directive;
    EXPECT_EQ(read("CHPF$ " + directive, {.fixedForm = true, .fixedFormColumns = 0}), expected) << directive;
    if (expected.find('@') != std::string::npos)
      continue;
    std::erase(directive, ' ');
    EXPECT_EQ(read("*hpf$ " + directive, {.fixedForm = true, .fixedFormColumns = 0}), expected) << directive;
  }
}

TEST(Directives, Declarations) {
  expectAll({
      {"PROCESSORS P(2, 0:N-1), Q", "processors p[1:2,0:n-1]; processors q[]"},
      {"PROCESSORS :: P(NUMBER_OF_PROCESSORS())", "processors p[1:number_of_processors()]"},
      {"TEMPLATE T(:,:)", "template t[:,:]"},
      {"TEMPLATE, DIMENSION(N), DISTRIBUTE(BLOCK) ONTO P :: T, U(4)",
       "template t[1:n]; distribute t[block]p; template u[1:4]; distribute u[block]p"},
      {"DIMENSION(4), PROCESSORS :: P", "processors p[1:4]"},
  });
}

TEST(Directives, Distribute) {
  expectAll({
      {"DISTRIBUTE A(BLOCK(N/2), *) ONTO P", "distribute a[block n/2,*]p"},
      {"DISTRIBUTE A(BLOCK), B(*,BLOCK)", "distribute a[block]; distribute b[*,block]"},
      {"DISTRIBUTE (*) :: A, B", "distribute a[*]; distribute b[*]"},
      {"DISTRIBUTE A ONTO P", "distribute a[]p"},
      {"DISTRIBUTE ONTO P :: A", "distribute a[]p"},
      {"DISTRIBUTE TORONTO", "distribute toronto[]"},
      {"DISTRIBUTE PRONTO(BLOCK)", "distribute pronto[block]"},
      {"DISTRIBUTE A *(BLOCK) ONTO *P", "distribute a[block]p"},
      {"DISTRIBUTE A * ONTO *", "inherit[a]"},
      {"DYNAMIC, DISTRIBUTE *(BLOCK) :: A", "distribute a[block]; dynamic[a]"},
      {"DISTRIBUTE (CYCLIC(2)) :: A, B", "distribute a[cyclic 2]; distribute b[cyclic 2]"},
      {"DISTRIBUTE A(GEN_BLOCK(M))", "distribute a[gen_block m]"},
  });
}

TEST(Directives, Align) {
  expectAll({
      {"ALIGN A(I,J) WITH T(J,I)", "align a/2 t[#1 1 0,#0 1 0]"},
      {"ALIGN A(I) WITH T(2*I-1)", "align a/1 t[#0 2 -1]"},
      {"ALIGN A(J) WITH T(N+1-J)", "align a/1 t[#0 -1 n+1]"},
      {"ALIGN A(I) WITH T((I-1)*2+1)", "align a/1 t[#0 2 -1]"},
      {"ALIGN A(I) WITH T(-(I-K)*M+N/2)", "align a/1 t[#0 -m -((-k)*m)+n/2]"},
      {"ALIGN A(I) WITH T(N/2*I+II**2)", "align a/1 t[#0 n/2 ii**2]"},
      {"ALIGN A(*,:) WITH *T(*,2:N:2,3)", "align a/2 t[*,1=2::2,3]"},
      {"ALIGN (*,:,:) WITH T :: A", "align a/3 t[][1,2]"},
      {"ALIGN WITH T(*,:) :: A, B", "align a/0 t[*,0=::1]; align b/0 t[*,0=::1]"},
      {"ALIGN A WITH B", "align a/0 b[]"},
      {"ALIGN A(I), B(*,I) WITH T(I)", "align a/1 t[#0 1 0]; align b/2 t[#1 1 0]"},
      {"ALIGN WITHIN(:) WITH SWITH(:)", "align within/1 swith[0=::1]"},
  });
}

TEST(Directives, LoopsAndHints) {
  expectAll({
      {"INDEPENDENT", "independent [][]"},
      {"INDEPENDENT(I,J)", "independent [][]"},
      {"INDEPENDENT NEW(I,T), REDUCTION(S)", "independent [i,t][s]"},
      {"INDEPENDENT, REDUCTION(+:S), REDUCTION(FIRSTMAX:X/I,J/,Y/K/)", "independent [][s,x,i,j,y,k]"},
      {"INDEPENDENT, NEW(J), ONHOME(A(:,I+1))", "independent [j][]a[:,i+1]"},
      {"ON HOME(A(I)), LOCAL(B), NEW(T) BEGIN", "on a[i]"},
      {"END ON", ""},
      {"SHADOW A(1:1,*), B(2)", "shadow[a]; shadow[b]"},
      {"SHADOW (1,1) :: A", "shadow[a]"},
      {"REFLECT A, B", "reflect[a,b]"},
      {"LOCAL (A) BEGIN", "local[a]"},
      {"NO SEQUENCE :: A, /BLOCK/", "nosequence[a]"},
      {"REDISTRIBUTE A(CYCLIC)", "redistribute a[cyclic]"},
      {"INDEX_REUSE (STEP > 1) A, B", "reuse step>1[a,b]"},
      {"TASK_REGION", "warning@TASK_REGION"},
      {"ON (P(1))", "warning@ON (P(1))"},
      {"FROBNICATE (", "warning@FROBNICATE ("},
  });
}

TEST(Directives, ErrorsPointAtTheToken) {
  expectAll({
      {"DISTRIBUTE A(BLOK)", "error@BLOK)"},
      {"DISTRIBUTE A(BLOCK", "error@(BLOCK"},
      {"DISTRIBUTE A(BLOCK))", "error@)"},
      {"DISTRIBUTE A(BLOCK,)", "error@)"},
      {"DISTRIBUTE A(BLOCK(0))", "error@0))"},
      {"DISTRIBUTE", "error@"},
      {"DISTRIBUTE (BLOCK) :: A, A", "error@A"},
      {"TEMPLATE, DISTRIBUTE(BLOCK) :: T(N,N)", "error@BLOCK) :: T(N,N)"},
      {"DISTRIBUTE(BLOCK), ALIGN WITH T :: A", "error@ALIGN WITH T :: A"},
      {"TEMPLATE T(N+)", "error@+)"},
      {"ALIGN A(I)", "error@"},
      {"ALIGN A(I,I) WITH T(I)", "error@I) WITH T(I)"},
      {"ALIGN A(I) WITH T(I,I+1)", "error@I+1)"},
      {"ALIGN A(I,J) WITH T(I+J)", "error@J)"},
      {"ALIGN A(I) WITH T(I/2)", "error@I/2)"},
      {"ALIGN A(I) WITH T(2**I)", "error@I)"},
      {"ALIGN A(I) WITH T(MOD(I,2))", "error@I,2))"},
      {"ALIGN A(:,:) WITH T(:)", "error@T(:)"},
      {"ALIGN A(:) WITH T(:,1:N)", "error@1:N)"},
      {"ALIGN A(:) WITH A(:)", "error@A(:)"},
      {"INDEPENDENT, NEW(S), REDUCTION(S)", "error@S)"},
      {"INDEPENDENT, OLD(S)", "error@OLD(S)"},
  });
}

TEST(Directives, FreeFormLines) {
  EXPECT_EQ(read("  !hpfj\tdistribute a(blo& ! why\n\n! note\n !HPF$ &ck, &\n!HPF$ *) ! how\n"),
            "distribute a[block,*]");
  EXPECT_EQ(read("!!hpf$ inherit a\nx = 1 !hpf$ inherit a\n!hpfjoke\n!hpf$\n"), "");
  EXPECT_EQ(read("!hpf$ inherit a, &\nx = 1\n"), "error@ &");
  EXPECT_EQ(read("!hpf$ inherit a b"), "error@b");
}

TEST(Directives, FixedFormLines) {
  EXPECT_EQ(read("CHPF$ DISTRI BUTE A(BLOCK,\nC note\n!HPF$* *)\n*HPF$\tINHERIT B\n  !HPF$ INHERIT C\n"
                 "CHPF$INHERIT D\n",
                 fixedForm),
            "distribute a[block,*]; inherit[b]; inherit[c]; inherit[d]");
  EXPECT_EQ(read("c!hpf$ inherit a\n     !hpf$ inherit a\n", fixedForm), "");
  const std::string longLine = "CHPF$ INHERIT A" + std::string(57, ' ') + ", B";
  EXPECT_EQ(read(longLine, fixedForm), "inherit[a]");
  EXPECT_EQ(read(longLine, {.fixedForm = true, .fixedFormColumns = 0}), "inherit[a]; inherit[b]");
}

TEST(Directives, OffsetsAndRendering) {
  const std::string text = "# 7 \"a.f90\"\n!hpf$ inherit x\n!hpf$\tdistribute a(blok)\n";
  const Directives found = readDirectives(text, {});
  EXPECT_EQ(text[found.directives.at(0).offset], 'x');
  EXPECT_EQ(render(found.diagnostics.at(0), text),
            "a.f90:8:20: error: expected BLOCK, CYCLIC, GEN_BLOCK, INDIRECT or '*'\n"
            "!hpf$\tdistribute a(blok)\n     \t             ^\n");
}

TEST(Directives, EveryTruncationIsSurvived) {
  for (const std::string text : {"!hpf$ template, distribute *(block(2),*) onto *p(1:2) :: t(0:n,2), u",
                                 "!hpf$ align a(i,:,*) with *t((i-1)*2,1:n:2,*)",
                                 "!hpf$ independent(i), new(a), reduction(max:x/i/), on home(a(i,:))"})
    for (std::size_t length = 0; length <= text.size(); ++length)
      for (const std::string& damaged : {text.substr(0, length), std::string(text).erase(length, 1)})
        for (const Dialect& dialect : {Dialect(), fixedForm})
          for (const Diagnostic& diagnostic : readDirectives(damaged, dialect).diagnostics)
            EXPECT_LE(diagnostic.offset, damaged.size());
}

} // namespace
} // namespace narabi::fortran::hpf
