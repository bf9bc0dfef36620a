/* lat_lon_text.c: ST_AsLatLonText, a point in degrees, minutes and seconds. */
#include "graticule.h"

#include "lib/stringinfo.h"
#include "utils/builtins.h"

#include "geometry/functions/arguments.h"

#define DEFAULT_TEMPLATE "D°M'S.SSS\"C"
#define MAX_TEMPLATE_BYTES 1024
#define UNIT_COUNT 3
#define SIGNIFICANT_DECIMALS 12

static const char unit_letters[] = "DMS";

/* A run of one letter in the template, perhaps with a point in it. */
typedef struct Field
{
    int start, end; /* both 0 if there is none */
    int width, decimals;
} Field;

typedef struct Template
{
    const char *text;
    Field fields[UNIT_COUNT];
    int last_unit;
} Template;

static Field
find_field(const char *text, char letter)
{
    const char letters[] = {letter, '\0'};
    const char *start = strchr(text, letter);

    if (start == NULL)
        return (Field){0};

    Field field = {(int) (start - text), .width = (int) strspn(start, letters)};

    field.end = field.start + field.width;
    if (text[field.end] == '.')
    {
        field.decimals = (int) strspn(text + field.end + 1, letters);
        field.end += 1 + field.decimals;
    }
    if (strchr(text + field.end, letter) != NULL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the template has more than one run of %c", letter);
    return field;
}

static Template
parse_template(const char *text)
{
    Template template = {text};

    if (strlen(text) > MAX_TEMPLATE_BYTES)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a template is limited to %d bytes",
             MAX_TEMPLATE_BYTES);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
    {
        template.fields[unit] = find_field(text, unit_letters[unit]);
        if (template.fields[unit].width > 0 && unit > 0 && template.fields[unit - 1].width == 0)
            fail(ERRCODE_INVALID_PARAMETER_VALUE, "a template with %c needs %c as well",
                 unit_letters[unit], unit_letters[unit - 1]);
        if (template.fields[unit].width > 0)
            template.last_unit = unit;
    }
    if (template.fields[0].width == 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "a template needs D for the degrees");
    return template;
}

/* The least unit is rounded first, so that 59.9999 seconds carry into the minutes. */
static void
split_angle(const Template *template, double degrees, double *amounts)
{
    double scale =
        pow(10, Min(template->fields[template->last_unit].decimals, SIGNIFICANT_DECIMALS));

    amounts[0] = fabs(degrees);
    for (int unit = 0; unit < template->last_unit; unit++)
        amounts[unit + 1] = 60 * modf(amounts[unit], &amounts[unit]);
    for (int unit = template->last_unit; unit > 0 && round(amounts[unit] * scale) >= 60 * scale;
         unit--)
    {
        amounts[unit] = 0;
        amounts[unit - 1]++;
    }
}

/* The compass holds the letter for a positive angle, and then for a negative one. */
static void
write_angle(StringInfo out, const Template *template, double degrees, const char *compass)
{
    double amounts[UNIT_COUNT] = {0};

    split_angle(template, degrees, amounts);
    if (degrees < 0 && strchr(template->text, 'C') == NULL)
        amounts[0] = -amounts[0];
    for (int i = 0; template->text[i] != '\0';)
    {
        const char *letter = strchr(unit_letters, template->text[i]);
        const Field *field = letter != NULL ? &template->fields[letter - unit_letters] : NULL;

        if (field != NULL)
            appendStringInfo(out, "%*.*f", field->width, field->decimals,
                             amounts[letter - unit_letters]);
        else
            appendStringInfoChar(out, template->text[i] == 'C' ? compass[degrees < 0]
                                                               : template->text[i]);
        i = field != NULL ? field->end : i + 1;
    }
}

SQL_FUNCTION(as_lat_lon_text)
{
    Points point = geometry_points(check_finite(get_geometry_of_type(fcinfo, 0, GEOMETRY_POINT)));
    const char *given = text_to_cstring(PG_GETARG_TEXT_PP(1));
    Template template = parse_template(*given != '\0' ? given : DEFAULT_TEMPLATE);
    StringInfoData out;

    if (point.count == 0)
        PG_RETURN_NULL();

    double latitude = remainder(point.ordinates[1], 360);
    bool is_past_pole = fabs(latitude) > 90;

    initStringInfo(&out);
    write_angle(&out, &template, is_past_pole ? copysign(180, latitude) - latitude : latitude,
                "NS");
    appendStringInfoChar(&out, ' ');
    write_angle(&out, &template, remainder(point.ordinates[0] + (is_past_pole ? 180 : 0), 360),
                "EW");
    PG_RETURN_TEXT_P(cstring_to_text_with_len(out.data, out.len));
}
